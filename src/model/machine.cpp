#include "model/machine.hpp"

#include <algorithm>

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

}  // namespace

bool can_model(const Gpu& gpu) {
  return gpu.multiprocessors > 0 && gpu.fp32_lanes > 0 && gpu.clock_hz > 0 && gpu.bandwidth > 0;
}

Machine machine_of(const Gpu& gpu) {
  if (!can_model(gpu)) {
    throw Error("{} cannot be modelled: its multiprocessors, cores, clock or bandwidth are unknown", gpu.name);
  }
  Machine machine{static_cast<double>(gpu.multiprocessors), 1 / gpu.clock_hz};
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
  machine.l1_wait = 40 * cycle;
  machine.l2_wait = 290 * cycle;
  machine.dram_wait = 690 * cycle;
  machine.barrier_wait = 14 * cycle;
  machine.barrier_arrival = 2 * cycle;
  machine.block_dispatch = 159 * cycle;
  machine.block_turnaround = 410 * cycle;
  machine.launch = host_costs.empty_kernel;
  return machine;
}

}  // namespace warpgauge
