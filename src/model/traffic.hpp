#pragma once

#include "gpus/occupancy.hpp"
#include "model/machine.hpp"
#include "record/counts.hpp"

namespace warpgauge {

// How a launch sits on a card.
struct Residency {
  double blocks = 0, warps_per_block = 0;
  double blocks_per_sm = 0;  // at once, on the fullest multiprocessor
  double active_sms = 0;
  double cache_bytes = 0;  // what their shared memory leaves of L1
  double local_bytes = 0;  // of one thread

  double warps_per_sm() const { return blocks_per_sm * warps_per_block; }
};

Residency residency_of(const Gpu& gpu, const Machine& machine, const LaunchShape& shape,
                       const KernelResources& resources);

// What gets past each cache in a whole launch.
struct Traffic {
  double l2_read_sectors = 0, l2_read_lines = 0;
  double l2_write_sectors = 0, l2_write_lines = 0, l2_partial_writes = 0;
  double dram_read_bytes = 0, dram_write_bytes = 0;
  double l1_miss_share = 0, l2_miss_share = 0;  // both of all the global sectors that are loaded
  double local_miss_share = 0;                  // of local loads, in L1
};

// `counts` are the profile's, as compiled.
Traffic traffic_of(const Machine& machine, const Residency& residency, const KernelProfile& profile,
                   const Counts& counts);

}  // namespace warpgauge
