#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "record/fields.hpp"
#include "record/source.hpp"

namespace warpgauge {

// What a kernel, or one of its source lines, does in one launch. Every field adds up and scales linearly.
struct Counts {
  double warp_instructions = 0;
  double thread_instructions = 0;  // over warp_instructions, this is the mean of active lanes
  double fp16_flops = 0, fp32_flops = 0, fp64_flops = 0, tensor_flops = 0;

  // A request is one warp's global `ld` or `st`; its sectors are the distinct 32-byte pieces that it touches.
  double load_requests = 0, load_sectors = 0, store_requests = 0, store_sectors = 0;
  double dram_read_bytes = 0, dram_write_bytes = 0;  // touched for the first time in the launch

  double shared_requests = 0, bank_conflicts = 0;
  double atomic_requests = 0, atomic_collisions = 0;
  double local_bytes = 0;

  // Adds `weight` times another launch's or line's counts.
  void add(const Counts& other, double weight = 1);
};
WARPGAUGE_FIELDS(Counts, warp_instructions, thread_instructions, fp16_flops, fp32_flops, fp64_flops, tensor_flops,
                 load_requests, load_sectors, store_requests, store_sectors, dram_read_bytes, dram_write_bytes,
                 shared_requests, bank_conflicts, atomic_requests, atomic_collisions, local_bytes)

struct LineCounts {
  Location location;
  Counts counts;
};
WARPGAUGE_FIELDS(LineCounts, location, counts)

// What the emulator learns about a launch, scaled up to the whole grid. It depends on no particular card.
struct KernelProfile {
  Counts counts;
  std::vector<LineCounts> lines;
  double sampled_fraction = 1;  // of the blocks
};
WARPGAUGE_FIELDS(KernelProfile, counts, lines, sampled_fraction)

// Something wrong that a kernel did, as the emulator saw it.
struct KernelFault {
  std::string id;  // "out-of-bounds", "shared-race", or "launch-failed" for an assert, a trap or a deadlock
  Location location;
  std::string evidence;
};
WARPGAUGE_FIELDS(KernelFault, id, location, evidence)

}  // namespace warpgauge
