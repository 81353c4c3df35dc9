#pragma once

#include "base/units.hpp"
#include "gpus/gpu.hpp"

namespace warpgauge {

// The rates and delays that the model works with. docs/model.md gives the source of each.
struct Machine {
  double multiprocessors = 0;
  Seconds cycle = 0;

  // Warp instructions a cycle on one multiprocessor.
  double issue_rate = 0, fp32_rate = 0, fp64_rate = 0, integer_rate = 0, multiply_rate = 0;
  double special_rate = 0, convert64_rate = 0, memory_rate = 0;
  double tensor_flops = 0;  // a cycle on one multiprocessor, in half precision

  double l1_bytes = 0;  // with shared memory
  double l2_bytes = 0;  // that data used by the whole card can stay in

  // Bytes a second.
  double dram_rate = 0, l2_rate = 0;
  double port_rate = 0;  // between one multiprocessor and L2

  Seconds l2_line = 0, l2_partial_write = 0;               // the whole card's time for each
  Seconds atomic_pass = 0;                                 // the same
  Seconds hot_request = 0, hot_pass = 0, hot_address = 0;  // in the one slice of L2 that holds a contended line
  Seconds step = 0, shared_wait = 0, barrier_wait = 0;     // latencies
  Seconds l1_wait = 0, l2_wait = 0, dram_wait = 0;         //
  Seconds block_dispatch = 0;                              // between two blocks starting on one multiprocessor
  Seconds block_turnaround = 0;                            // from one block's end until the next runs in its place
  Seconds launch = 0;
};

// Whether the description has the multiprocessors, their cores, the clock and the bandwidth.
bool can_model(const Gpu& gpu);

// Throws if it has not.
Machine machine_of(const Gpu& gpu);

}  // namespace warpgauge
