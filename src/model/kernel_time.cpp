// A launch runs in waves. In each, the fullest multiprocessor's pipes, the card's memory system and the warps' own
// chains of dependent work each need some time, and these overlap: the wave takes a little longer than the longest.

#include "model/kernel_time.hpp"

#include <algorithm>
#include <cmath>

#include "model/demand.hpp"

namespace warpgauge {
namespace {

// The share of their peak that mixed code reaches: operands meet in the register file's banks, and branches leave gaps.
constexpr double issue_efficiency = 0.9, fp32_efficiency = 0.8;

// Powers for `overlapped`. Units work side by side, and warps hide each other's arithmetic well. They hide waits for
// memory less well, since a busy memory answers later, and later still if it turns between reading and writing.
// The warps of one block tend to wait together, so the hiding grows with the number of blocks.
// Requests for DRAM queue in L1 behind all its other work. Starting blocks takes nothing from those that run.
constexpr double units_power = 3.5, queue_power = 2, arithmetic_power = 4, dispatch_power = 6;
constexpr double memory_power = 2.5, mixed_memory_power = 1.7;
constexpr double power_per_block = 0.3, mixed_power_per_block = 0.07;

Prediction busy_with(const Demand& demand, double on_multiprocessor, double on_card) {
  Prediction times;
  for (std::size_t i = 0; i < resource_count; ++i) {
    times.busy[i] = std::max(on_multiprocessor * demand.of_multiprocessor.busy[i], on_card * demand.of_card.busy[i]);
  }
  return times;
}

// With a power of 1 the times add up; with a high one the longest hides the others.
Seconds overlapped(std::initializer_list<Seconds> times, double power) {
  const Seconds longest = std::max(times);
  double sum = 0;
  for (const Seconds time : times) sum += longest > 0 ? std::pow(time / longest, power) : 0;
  return longest * std::pow(sum, 1 / power);
}

Seconds wave_seconds(const Machine& machine, const Demand& demand, double blocks, Seconds turnaround) {
  if (blocks <= 0) return 0;
  const double resident = std::ceil(blocks / machine.multiprocessors);
  const Prediction busy = busy_with(demand, resident, blocks);
  const Seconds pipe =
      std::max({busy[Resource::fp64], busy[Resource::integer], busy[Resource::special], busy[Resource::tensor]});
  // A pipe that is narrower than the issue has spare cycles to fetch its operands in.
  const double fp32_reached = std::min(1.0, fp32_efficiency * machine.issue_rate / machine.fp32_rate);
  const Seconds issue = std::max(busy[Resource::issue] / issue_efficiency, busy[Resource::fp32] / fp32_reached);
  const Seconds memory = std::max({busy[Resource::dram], busy[Resource::l2], busy[Resource::atomics]});
  const Seconds data = std::max(overlapped({busy[Resource::l1], busy[Resource::dram]}, queue_power), memory);
  const Seconds throughput = overlapped({issue, pipe, data}, units_power);

  const Seconds waiting = demand.waiting + turnaround, lifetime = demand.computing + waiting;
  const double others = resident * demand.independent_parts - 1;
  const double waiting_power =
      std::min(std::lerp(memory_power, mixed_memory_power, demand.mixing * memory / throughput),
               1 + others * std::lerp(power_per_block, mixed_power_per_block, demand.mixing));
  // Nothing waits for a store, so blocks that load nothing are replaced while the memory works.
  const double power =
      demand.waiting > 0 ? std::lerp(arithmetic_power, waiting_power, waiting / lifetime) : arithmetic_power;
  return overlapped({overlapped({throughput, lifetime}, power), busy[Resource::dispatch]}, dispatch_power);
}

// Blocks start in order, so a heavy one that starts late ends after all the others.
Seconds end_of_heaviest(const std::vector<GridPart>& spread, Seconds even, Seconds alone, double waves) {
  Seconds end = 0;
  double started = 0;
  for (const GridPart& part : spread) {
    started += part.mean / static_cast<double>(spread.size());
    end = std::max(end, even * std::max(started - 1 / waves, 0.0) + alone * part.heaviest);
  }
  return end;
}

}  // namespace

const char* describe(Resource resource) {
  constexpr std::array<const char*, resource_count> texts = {"what the memory can deliver",
                                                             "what the L2 cache can deliver",
                                                             "what L1 and shared memory can deliver",
                                                             "the rate of atomics",
                                                             "the rate of issuing instructions",
                                                             "the rate of single-precision arithmetic",
                                                             "the rate of double-precision arithmetic",
                                                             "the rate of integer arithmetic",
                                                             "the rate of special functions",
                                                             "the tensor cores' rate",
                                                             "what latency allows",
                                                             "the rate of starting blocks",
                                                             "the rate of launches"};
  return texts.at(static_cast<std::size_t>(resource));
}

Resource Prediction::limiter() const { return static_cast<Resource>(std::ranges::max_element(busy) - busy.begin()); }

Prediction predict_launch(const Gpu& gpu, const LaunchShape& shape, const KernelResources& resources,
                          const KernelProfile& profile) {
  if (profile.counts.warp_instructions == 0) return predict_library_call(gpu, profile.counts);
  const Machine machine = machine_of(gpu);
  const Residency residency = residency_of(gpu, machine, shape, resources);
  const Demand demand = demand_of(machine, residency, resources, profile);

  const double wave = std::min(residency.blocks, residency.blocks_per_sm * machine.multiprocessors);
  const double waves = residency.blocks / wave, later_waves = std::floor(waves) - 1;
  const Seconds even = wave_seconds(machine, demand, wave, 0) +
                       later_waves * wave_seconds(machine, demand, wave, machine.block_turnaround) +
                       wave_seconds(machine, demand, std::fmod(residency.blocks, wave), machine.block_turnaround);
  const Seconds alone = wave_seconds(machine, demand, 1, 0);

  Prediction prediction = busy_with(demand, residency.blocks / machine.multiprocessors, residency.blocks);
  prediction[Resource::latency] =
      std::ceil(waves) * (demand.computing + demand.waiting + machine.block_turnaround) - machine.block_turnaround;
  // A multiprocessor takes a while to fill, and is half empty meanwhile.
  prediction[Resource::launch] = machine.launch + (residency.blocks_per_sm - 1) * machine.block_dispatch / 2;
  prediction.seconds =
      prediction[Resource::launch] + std::max(even, end_of_heaviest(profile.spread, even, alone, waves));
  return prediction;
}

}  // namespace warpgauge
