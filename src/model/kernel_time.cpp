// A launch runs in waves. In each, the fullest multiprocessor's pipes, the card's memory system and the warps' own
// chains of dependent work each need some time, and these overlap: the wave takes a little longer than the longest.

#include "model/kernel_time.hpp"

#include <algorithm>
#include <cmath>

#include "model/machine.hpp"
#include "model/traffic.hpp"

namespace warpgauge {
namespace {

constexpr double overlap_power = 4;

// What one block needs.
struct Demand {
  Prediction of_multiprocessor, of_card;  // the time that it keeps each of their resources busy
  Seconds lifetime = 0;                   // with the card to itself
};

Prediction multiprocessor_demand(const Machine& machine, const Counts& counts, const Traffic& traffic) {
  Prediction busy;
  busy[Resource::issue] = (counts.warp_instructions + counts.constant_replays) / machine.issue_rate;
  busy[Resource::fp32] = (counts.fp32_instructions + counts.multiply_instructions) / machine.fp32_rate;
  busy[Resource::fp64] =
      std::max(counts.fp64_instructions / machine.fp64_rate, counts.convert64_instructions / machine.convert64_rate);
  busy[Resource::integer] = std::max(counts.integer_instructions / machine.integer_rate,
                                     counts.multiply_instructions / machine.multiply_rate);
  busy[Resource::special] = (counts.special_instructions + counts.convert64_instructions) / machine.special_rate;
  busy[Resource::tensor] = machine.tensor_flops > 0 ? counts.tensor_flops / machine.tensor_flops : 0;
  const double passes = counts.shared_passes + counts.shared_atomic_passes + counts.load_lines + counts.store_lines +
                        counts.local_load_lines + counts.local_store_lines + counts.global_atomic_passes;
  busy[Resource::l1] = std::max(passes, counts.memory_instructions / machine.memory_rate);
  for (Seconds& cycles : busy.busy) cycles *= machine.cycle;
  busy[Resource::l2] = sector_bytes * std::max(traffic.l2_read_sectors, traffic.l2_write_sectors) / machine.port_rate;
  return busy;
}

Prediction card_demand(const Machine& machine, const Counts& counts, const Traffic& traffic, const AtomicHotSpot& hot) {
  Prediction busy;
  busy[Resource::dram] = traffic.dram_bytes / machine.dram_rate;
  busy[Resource::l2] =
      std::max(sector_bytes * (traffic.l2_read_sectors + traffic.l2_write_sectors) / machine.l2_rate,
               traffic.l2_lines * machine.l2_line + traffic.l2_partial_writes * machine.l2_partial_write);
  busy[Resource::atomics] =
      std::max({counts.global_atomic_passes * machine.atomic_pass, hot.requests * machine.hot_request,
                hot.passes * machine.hot_pass, hot.address_passes * machine.hot_address});
  return busy;
}

// A wait for several loads lasts as long as the slowest of them.
Seconds chain_seconds(const Machine& machine, const Counts& counts, const Traffic& traffic) {
  const double together = std::max(1.0, counts.load_requests / std::max(counts.chain_global_waits, 1.0));
  const auto any = [&](double share) { return 1 - std::pow(1 - share, together); };
  const Seconds global_wait = machine.l1_wait + any(traffic.l1_miss_share) * (machine.l2_wait - machine.l1_wait) +
                              any(traffic.l2_miss_share) * (machine.dram_wait - machine.l2_wait);
  return counts.chain_steps * machine.step + counts.chain_shared_waits * machine.shared_wait +
         counts.chain_global_waits * global_wait + counts.barriers * machine.barrier_wait;
}

Demand demand_of(const Machine& machine, const Residency& residency, const KernelResources& resources,
                 const KernelProfile& profile) {
  Counts counts = profile.counts;
  if (resources.local_bytes == 0) drop_local_accesses(counts);
  counts.add(spills_of(resources, profile));
  const Traffic traffic = traffic_of(machine, residency, profile, counts);
  Demand demand{multiprocessor_demand(machine, counts, traffic),
                card_demand(machine, counts, traffic, profile.atomic_hot_spot)};
  for (Seconds& time : demand.of_multiprocessor.busy) time /= residency.blocks;
  for (Seconds& time : demand.of_card.busy) time /= residency.blocks;
  demand.of_multiprocessor[Resource::dispatch] = machine.block_dispatch;
  demand.lifetime =
      profile.chain_skew * chain_seconds(machine, counts, traffic) / (residency.blocks * residency.warps_per_block);
  return demand;
}

Prediction busy_with(const Demand& demand, double on_multiprocessor, double on_card) {
  Prediction times;
  for (std::size_t i = 0; i < resource_count; ++i) {
    times.busy[i] = std::max(on_multiprocessor * demand.of_multiprocessor.busy[i], on_card * demand.of_card.busy[i]);
  }
  return times;
}

Seconds wave_seconds(const Machine& machine, const Demand& demand, double blocks, Seconds turnaround) {
  if (blocks <= 0) return 0;
  const Prediction times = busy_with(demand, std::ceil(blocks / machine.multiprocessors), blocks);
  const Seconds throughput = *std::ranges::max_element(times.busy);
  return std::pow(std::pow(throughput, overlap_power) + std::pow(demand.lifetime + turnaround, overlap_power),
                  1 / overlap_power);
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
      std::ceil(waves) * (demand.lifetime + machine.block_turnaround) - machine.block_turnaround;
  prediction[Resource::launch] = machine.launch;
  prediction.seconds = machine.launch + std::max(even, end_of_heaviest(profile.spread, even, alone, waves));
  return prediction;
}

}  // namespace warpgauge
