#pragma once

// What a launch's shape and its time say about a kernel that has no counts. Not knowing whether arithmetic or memory
// limits it, each estimate takes whichever of the two gains less.

#include "base/units.hpp"
#include "gpus/occupancy.hpp"

namespace warpgauge {

struct TimedLaunch {
  const Gpu& gpu;
  LaunchShape shape;
  KernelResources resources;
  Seconds seconds = 0;

  // The time of the same work...
  Seconds on_whole_card() const;        // in enough blocks to fill the card
  Seconds in_even_waves() const;        // shared equally by the multiprocessors
  Seconds in_whole_warps() const;       // with no idle lanes
  Seconds at_higher_occupancy() const;  // with enough warps resident
};

}  // namespace warpgauge
