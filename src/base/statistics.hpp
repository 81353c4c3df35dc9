#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace warpgauge {

// A series of values in constant memory, by Welford's update.
struct Summary {
  std::uint64_t count = 0;
  double mean = 0, min = 0, max = 0;
  double squares = 0;  // the sum of squared differences from the mean

  void add(double value) { add({1, value, value, value, 0}); }

  void add(const Summary& other) {
    if (other.count == 0) return;
    min = count == 0 ? other.min : std::min(min, other.min);
    max = count == 0 ? other.max : std::max(max, other.max);
    const double step = other.mean - mean;
    const double share = static_cast<double>(other.count) / static_cast<double>(count + other.count);
    squares += other.squares + step * step * share * static_cast<double>(count);
    mean += step * share;
    count += other.count;
  }

  double total() const { return mean * static_cast<double>(count); }
  double deviation() const { return count < 2 ? 0 : std::sqrt(squares / static_cast<double>(count - 1)); }
};

}  // namespace warpgauge
