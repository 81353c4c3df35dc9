#include "record/counts.hpp"

#include <algorithm>
#include <bit>

namespace warpgauge {

void Counts::add(const Counts& other, double weight) {
  using Values = std::array<double, sizeof(Counts) / sizeof(double)>;
  auto totals = std::bit_cast<Values>(*this);
  const auto values = std::bit_cast<Values>(other);
  for (std::size_t i = 0; i < totals.size(); ++i) totals[i] += weight * values[i];
  *this = std::bit_cast<Counts>(totals);
}

void KernelProfile::average_in(const KernelProfile& next, std::uint64_t launches) {
  const double share = 1 / static_cast<double>(launches + 1);
  counts.add(counts, -share);
  counts.add(next.counts, share);
}

void add_faults(std::vector<KernelFault>& faults, std::span<const KernelFault> more) {
  for (const KernelFault& fault : more) {
    const auto same = [&](const KernelFault& known) {
      return known.id == fault.id && known.location == fault.location;
    };
    if (std::ranges::none_of(faults, same)) faults.push_back(fault);
  }
}

}  // namespace warpgauge
