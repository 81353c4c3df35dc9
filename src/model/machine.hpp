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

  double l1_bytes = 0;         // with shared memory
  double l2_bytes = 0;         // that can stay in it, of data that the whole card uses
  double l2_stream_bytes = 0;  // the same of data that each multiprocessor has its own part of

  // Bytes a second.
  double dram_rate = 0;                            // in one direction
  double port_read_rate = 0, port_write_rate = 0;  // between one multiprocessor and L2

  // The whole card's time for each.
  Seconds l2_read_sector = 0, l2_write_sector = 0, l2_line = 0, l2_partial_write = 0, atomic_pass = 0;

  // In the one slice of L2 that holds a contended place.
  Seconds hot_pass = 0, hot_float_pass = 0;

  // Latencies.
  Seconds step = 0, shared_wait = 0, l1_wait = 0, l2_wait = 0, dram_wait = 0;
  Seconds barrier_wait = 0, barrier_arrival = 0;  // the second for each warp of the block

  Seconds block_dispatch = 0;    // between two blocks starting on one multiprocessor
  Seconds block_turnaround = 0;  // from one block's end until the next runs in its place
  Seconds launch = 0;
};

// Whether the description has the multiprocessors, their cores, the clock and the bandwidth.
bool can_model(const Gpu& gpu);

// Throws if it has not.
Machine machine_of(const Gpu& gpu);

}  // namespace warpgauge
