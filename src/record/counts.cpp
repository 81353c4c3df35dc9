#include "record/counts.hpp"

namespace warpgauge {

void Counts::add(const Counts& other, double weight) {
  std::vector<double> values;
  each_field(other, [&](const char*, double value) { values.push_back(value); });
  auto value = values.begin();
  each_field(*this, [&](const char*, double& total) { total += weight * *value++; });
}

}  // namespace warpgauge
