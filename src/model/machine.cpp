#include "model/machine.hpp"

#include <algorithm>
#include <cmath>

#include "base/dim3.hpp"
#include "base/error.hpp"
#include "model/host_costs.hpp"
#include "record/counts.hpp"

namespace warpgauge {
namespace {

// Dense half-precision FLOPs a cycle on one multiprocessor; 0 without tensor cores.
double tensor_flops(int capability) {
  if (capability < 70) return 0;
  if (capability == 80) return 2048;
  if (capability == 90) return 4096;
  return capability == 100 ? 8192 : 1024;
}

// L1 and shared memory are one array, of which 28 or 32 kB can only be cache.
double l1_bytes(const Architecture& limits) { return limits.shared_bytes_per_sm + 28.0 * 1024; }

// The largest chips have two halves of L2, and each keeps its own copy of what its multiprocessors use.
void set_caches(Machine& machine, const Gpu& gpu) {
  const int capability = gpu.architecture.compute_capability;
  const bool halved = capability == 80 || capability == 90 || capability == 100;
  const auto l2_bytes = static_cast<double>(gpu.l2_bytes);
  machine.l1_bytes = l1_bytes(gpu.architecture);
  machine.l2_bytes = halved ? l2_bytes / 2 : l2_bytes;
  machine.l2_stream_bytes = halved ? 0.75 * l2_bytes : l2_bytes;
}

// L2's rates are given in this time. On the A100 and on Hopper they grow with its slices, and so with its size;
// elsewhere they are taken to keep pace with the multiprocessors.
Seconds l2_cycle(const Gpu& gpu) {
  constexpr double bytes_per_multiprocessor = 50.0 * (1 << 20) / 132;  // on the H100
  const int capability = gpu.architecture.compute_capability;
  const bool by_size = (capability == 80 || capability == 90) && gpu.l2_bytes > 0;
  return 1 / gpu.clock_hz /
         (by_size ? static_cast<double>(gpu.l2_bytes) / bytes_per_multiprocessor : gpu.multiprocessors);
}

void set_pipes(Machine& machine, const Gpu& gpu) {
  const Architecture& limits = gpu.architecture;
  const auto warps = [&](double lanes, double share_of_fp32) {
    return (lanes > 0 ? lanes : share_of_fp32 * gpu.fp32_lanes) / warp_size;
  };
  machine.fp32_rate = gpu.fp32_lanes / warp_size;
  machine.issue_rate = limits.compute_capability >= 70 ? 4 : machine.fp32_rate;
  machine.fp64_rate = warps(gpu.fp64_lanes, 1);  // a card without double precision computes in single
  machine.integer_rate = warps(limits.shift_rate, 0.5);
  machine.multiply_rate = warps(limits.integer_multiply_rate, 0.25);
  machine.special_rate = warps(limits.special_rate, 0.25);
  machine.convert64_rate = warps(limits.convert64_rate, 0.125);
  machine.memory_rate = warps(limits.shuffle_rate, 1);
  machine.tensor_flops = tensor_flops(limits.compute_capability);
}

// The model works from a pipe's peak, of which a benchmark loses a little to its own loop. So a measurement that near
// confirms the specification, and only one further off replaces it.
void use_measured_pipes(Machine& machine, const Measurements& measured) {
  constexpr double lost_to_the_loop = 0.05;
  const auto set = [&](double& peak, double results_a_second) {
    const double rate = results_a_second * machine.cycle / machine.multiprocessors / warp_size;
    if (rate > 0 && std::abs(rate / peak - 1) > lost_to_the_loop) peak = rate;
  };
  set(machine.fp32_rate, measured.fp32_flops / 2);
  set(machine.fp64_rate, measured.fp64_flops / 2);
  set(machine.integer_rate, measured.shifts);
  set(machine.multiply_rate, measured.multiplies);
  set(machine.special_rate, measured.special_functions);
  set(machine.convert64_rate, measured.conversions);
  set(machine.memory_rate, measured.shuffles);
}

// A figure that the profile lacks keeps its default.
void use_measured(Machine& machine, const Measurements& measured) {
  const auto set = [](double& constant, double value) { constant = value > 0 ? value : constant; };
  const auto each = [](double amount, double rate) { return rate > 0 ? amount / rate : 0; };
  use_measured_pipes(machine, measured);
  set(machine.dram_rate, std::sqrt(measured.dram_read * measured.dram_write));
  set(machine.l2_read_sector, each(sector_bytes, measured.l2_read));
  set(machine.l2_write_sector, each(sector_bytes, measured.l2_write));
  set(machine.atomic_pass, each(1, measured.spread_atomics));
  set(machine.hot_pass, each(1, measured.contended_atomics));
  set(machine.hot_float_pass, each(1, measured.contended_float_atomics));
  set(machine.shared_wait, measured.shared_latency);
  set(machine.l1_wait, measured.l1_latency);
  set(machine.l2_wait, measured.l2_latency);
  set(machine.dram_wait, measured.dram_latency);
  set(machine.barrier_wait, measured.barrier);
  set(machine.barrier_arrival, measured.barrier_per_warp);
  set(machine.block_dispatch, measured.block_dispatch);
}

}  // namespace

bool can_model(const Gpu& gpu) {
  return gpu.multiprocessors > 0 && gpu.fp32_lanes > 0 && gpu.clock_hz > 0 && gpu.bandwidth > 0;
}

Machine machine_of(const Gpu& gpu) {
  if (!can_model(gpu)) {
    throw Error("{} cannot be modelled: its multiprocessors, cores, clock or bandwidth are unknown", gpu.name);
  }
  const double clock_hz = gpu.measured && gpu.measured->clock_hz > 0 ? gpu.measured->clock_hz : gpu.clock_hz;
  Machine machine{static_cast<double>(gpu.multiprocessors), 1 / clock_hz};
  set_pipes(machine, gpu);
  const Seconds cycle = machine.cycle, card_cycle = l2_cycle(gpu);
  set_caches(machine, gpu);
  machine.dram_rate = 0.96 * gpu.bandwidth;
  machine.port_read_rate = 64 / cycle;
  machine.port_write_rate = 32 / cycle;
  machine.l2_read_sector = std::min(1.15 * card_cycle, sector_bytes / machine.dram_rate);
  machine.l2_write_sector = std::min(2.2 * card_cycle, sector_bytes / machine.dram_rate);
  machine.l2_line = 2 * card_cycle;
  machine.l2_partial_write = 2.1 * card_cycle;
  machine.atomic_pass = 3.2 * card_cycle;
  machine.hot_pass = 1.45 * cycle;
  machine.hot_float_pass = 3.5 * cycle;
  machine.step = 4.6 * cycle;
  machine.shared_wait = 23 * cycle;
  const bool before_hopper = gpu.architecture.compute_capability < 90;
  machine.l1_wait = (before_hopper ? 32 : 40) * cycle;
  machine.l2_wait = (before_hopper ? 236 : 290) * cycle;
  machine.dram_wait = (before_hopper ? 500 : 690) * cycle;
  machine.barrier_wait = 14 * cycle;
  machine.barrier_arrival = 2 * cycle;
  machine.block_dispatch = 159 * cycle;
  machine.block_turnaround = 410 * cycle;
  machine.launch = host_costs.empty_kernel;
  if (gpu.measured) use_measured(machine, *gpu.measured);
  return machine;
}

}  // namespace warpgauge
