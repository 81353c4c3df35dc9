#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "gpus/measurements.hpp"

namespace warpgauge {

// The limits and throughputs that all cards of one compute capability share. 0 means unknown.
struct Architecture {
  int compute_capability = 0;  // 90 for 9.0

  std::uint32_t max_warps_per_sm = 0, max_blocks_per_sm = 0, max_threads_per_block = 0;
  std::uint32_t registers_per_sm = 0, max_registers_per_thread = 0;
  std::uint32_t register_unit = 0, warp_unit = 0;  // registers and warps are handed out in multiples of these
  bool registers_by_block = false;                 // 1.x rounds a block's registers up, later cards a warp's
  std::uint32_t shared_bytes_per_sm = 0, max_shared_bytes_per_block = 0;  // the second after opting in
  std::uint32_t reserved_shared_bytes = 0, shared_unit = 0;

  // Results per clock per multiprocessor.
  double fp32_rate = 0, fp64_rate = 0, special_rate = 0, integer_add_rate = 0, integer_multiply_rate = 0;
  double shift_rate = 0, compare_rate = 0, logic_rate = 0, popcount_rate = 0, shuffle_rate = 0;
  double convert64_rate = 0, convert32_rate = 0;
};

struct Gpu {
  std::string id;  // as in `--gpu h100-sxm`; empty for a card that the catalogue lacks
  std::string name;
  Architecture architecture;
  std::uint32_t multiprocessors = 0;
  double fp32_lanes = 0, fp64_lanes = 0;  // per multiprocessor; no fp64 lanes means no double precision
  double clock_hz = 0;
  std::uint64_t memory_bytes = 0, l2_bytes = 0;
  double bandwidth = 0;  // bytes per second, by specification
  int pcie_generation = 0;
  double watts = 0, launch_price_usd = 0;
  std::optional<Measurements> measured;  // from its profile, if it has one

  double fp32_flops() const { return 2 * fp32_lanes * multiprocessors * clock_hz; }
  double fp64_flops() const { return 2 * fp64_lanes * multiprocessors * clock_hz; }
};

}  // namespace warpgauge
