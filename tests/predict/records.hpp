#pragma once

#include "gpus/catalogue.hpp"
#include "predict/forecast.hpp"

namespace warpgauge::test {

// Ten launches of a copy of 1 GiB, measured at 1 ms each, in a program of a second.
inline Record copying_record(const char* gpu = "h100-sxm") {
  constexpr double warps = 1 << 23, bytes = 128 * warps;
  KernelProfile profile{.arrays = {{false, bytes, bytes, bytes, 128}, {true, bytes, bytes, bytes, 128}},
                        .footprint_bytes = 2 * bytes};
  Counts& counts = profile.counts;
  counts.warp_instructions = 10 * warps;
  counts.load_requests = counts.store_requests = counts.load_lines = counts.store_lines = warps;
  counts.load_sectors = counts.store_sectors = counts.needed_load_sectors = counts.needed_store_sectors = 4 * warps;
  counts.chain_global_waits = warps / 8;

  const LaunchGroup group{.mangled_name = "copy",
                          .shape = {{32768}, {256}},
                          .resources = {16},
                          .first_seconds = 1e-3,
                          .later_seconds = {9, 1e-3, 1e-3, 1e-3},
                          .profile = profile};
  Record record{.gpus = {find_gpu(gpu)}, .program = {.name = "copy.cu"}};
  record.kernels = {{.name = "copy", .launches = 10, .seconds = 1e-3, .groups = {group}}};
  record.time.phases[static_cast<std::size_t>(Phase::kernels)] = record.time.blocked_seconds = 0.01;
  record.time.phases[static_cast<std::size_t>(Phase::host)] = 0.99;
  return record;
}

inline std::vector<Gpu> cards_named(std::initializer_list<const char*> names) {
  std::vector<Gpu> cards;
  for (const char* name : names) cards.push_back(find_gpu(name));
  return cards;
}

}  // namespace warpgauge::test
