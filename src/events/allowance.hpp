#pragma once

#include <algorithm>
#include <atomic>

#include "base/units.hpp"

namespace warpgauge::events {

// Holds optional work inside the user's process to a share of the run. The head start covers all of a short run.
struct Allowance {
  Nanoseconds head_start;
  int run_time_per_spent;
  std::atomic<Nanoseconds> paid_until = 0;

  bool allows(Nanoseconds now) const { return paid_until - now <= head_start * run_time_per_spent; }
  void spend(Nanoseconds start, Nanoseconds end) {
    paid_until = std::max(paid_until.load(), start) + (end - start) * run_time_per_spent;
  }
};

}  // namespace warpgauge::events
