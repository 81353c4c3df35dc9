#pragma once

#include <array>
#include <cstdint>

#include "base/units.hpp"

namespace warpgauge {

// How long a kernel that does nothing lasts, by CUPTI on an H100.
inline constexpr Seconds empty_kernel_seconds = 0.9e-6;

// What `gpus --measure` finds. Rates are the whole card's, each second. 0 means not measured.
struct Measurements {
  double clock_hz = 0;
  double dram_read = 0, dram_write = 0, l2_read = 0, l2_write = 0, shared_read = 0;
  Seconds dram_latency = 0, l2_latency = 0, l1_latency = 0, shared_latency = 0;
  double fp32_flops = 0, fp64_flops = 0, shifts = 0, multiplies = 0, special_functions = 0, conversions = 0;
  double shuffles = 0, spread_atomics = 0, contended_atomics = 0, contended_float_atomics = 0;
  Seconds barrier = 0, barrier_per_warp = 0, block_dispatch = 0, launch_call = 0, launch_and_wait = 0;
  double pageable_upload = 0, pageable_download = 0, pinned_upload = 0, pinned_download = 0;
  Seconds startup = 0;
};

enum class Unit : std::uint8_t { count, bytes, bytes_per_second, flops, per_second, seconds, hertz, watts, dollars };

struct Quantity {
  const char* name;  // in files
  double Measurements::* member;
  Unit unit;
  const char* label;
};

inline constexpr auto quantities = std::to_array<Quantity>({
    {"clock_hz", &Measurements::clock_hz, Unit::hertz, "Clock under load"},
    {"dram_read", &Measurements::dram_read, Unit::bytes_per_second, "DRAM read"},
    {"dram_write", &Measurements::dram_write, Unit::bytes_per_second, "DRAM write"},
    {"l2_read", &Measurements::l2_read, Unit::bytes_per_second, "L2 read"},
    {"l2_write", &Measurements::l2_write, Unit::bytes_per_second, "L2 write"},
    {"shared_read", &Measurements::shared_read, Unit::bytes_per_second, "Shared memory read"},
    {"dram_latency", &Measurements::dram_latency, Unit::seconds, "DRAM latency"},
    {"l2_latency", &Measurements::l2_latency, Unit::seconds, "L2 latency"},
    {"l1_latency", &Measurements::l1_latency, Unit::seconds, "L1 latency"},
    {"shared_latency", &Measurements::shared_latency, Unit::seconds, "Shared memory latency"},
    {"fp32_flops", &Measurements::fp32_flops, Unit::flops, "FP32 multiply-add"},
    {"fp64_flops", &Measurements::fp64_flops, Unit::flops, "FP64 multiply-add"},
    {"shifts", &Measurements::shifts, Unit::per_second, "Integer shifts"},
    {"multiplies", &Measurements::multiplies, Unit::per_second, "Integer multiplies"},
    {"special_functions", &Measurements::special_functions, Unit::per_second, "Special functions"},
    {"conversions", &Measurements::conversions, Unit::per_second, "Conversions to FP64"},
    {"shuffles", &Measurements::shuffles, Unit::per_second, "Shuffles"},
    {"spread_atomics", &Measurements::spread_atomics, Unit::per_second, "Atomics, spread"},
    {"contended_atomics", &Measurements::contended_atomics, Unit::per_second, "Atomics on one integer"},
    {"contended_float_atomics", &Measurements::contended_float_atomics, Unit::per_second, "Atomics on one float"},
    {"barrier", &Measurements::barrier, Unit::seconds, "Barrier"},
    {"barrier_per_warp", &Measurements::barrier_per_warp, Unit::seconds, "Barrier, each warp"},
    {"block_dispatch", &Measurements::block_dispatch, Unit::seconds, "Starting a block"},
    {"launch_call", &Measurements::launch_call, Unit::seconds, "Launch call"},
    {"launch_and_wait", &Measurements::launch_and_wait, Unit::seconds, "Launch and wait"},
    {"pageable_upload", &Measurements::pageable_upload, Unit::bytes_per_second, "Pageable upload"},
    {"pageable_download", &Measurements::pageable_download, Unit::bytes_per_second, "Pageable download"},
    {"pinned_upload", &Measurements::pinned_upload, Unit::bytes_per_second, "Pinned upload"},
    {"pinned_download", &Measurements::pinned_download, Unit::bytes_per_second, "Pinned download"},
    {"startup", &Measurements::startup, Unit::seconds, "Start-up"},
});

}  // namespace warpgauge
