#include "model/demand.hpp"

#include <algorithm>
#include <cmath>

#include "model/local_frames.hpp"

namespace warpgauge {
namespace {

double mixing_of(const Traffic& traffic) {
  const double total = traffic.dram_read_bytes + traffic.dram_write_bytes;
  return total > 0 ? 4 * traffic.dram_read_bytes * traffic.dram_write_bytes / (total * total) : 0;
}

Prediction multiprocessor_demand(const Machine& machine, const Counts& counts, const Traffic& traffic) {
  constexpr double cycles_per_line = 0.4;  // L1 looks up a few lines at once
  Prediction busy;
  busy[Resource::issue] = (counts.warp_instructions + counts.constant_replays) / machine.issue_rate;
  busy[Resource::fp32] = (counts.fp32_instructions + counts.multiply_instructions) / machine.fp32_rate;
  busy[Resource::fp64] =
      std::max(counts.fp64_instructions / machine.fp64_rate, counts.convert64_instructions / machine.convert64_rate);
  busy[Resource::integer] = std::max(
      {(counts.integer_instructions - counts.movable_instructions) / machine.integer_rate,
       counts.multiply_instructions / machine.multiply_rate,
       (counts.integer_instructions + counts.multiply_instructions) / (machine.integer_rate + machine.multiply_rate)});
  busy[Resource::special] = (counts.special_instructions + counts.convert64_instructions) / machine.special_rate;
  busy[Resource::tensor] =
      machine.tensor_flops > 0 ? counts.tensor_instructions * tensor_unit_flops / machine.tensor_flops : 0;
  const double global =
      std::max(counts.load_passes + counts.store_passes, cycles_per_line * (counts.load_lines + counts.store_lines));
  const double local = std::max(counts.local_bytes / cache_line_bytes,
                                cycles_per_line * (counts.local_load_lines + counts.local_store_lines));
  const double others = counts.memory_instructions - counts.load_requests - counts.store_requests -
                        counts.shared_requests - counts.local_requests - counts.atomic_requests;
  busy[Resource::l1] = global + local + counts.shared_passes + counts.shared_atomic_passes +
                       counts.global_atomic_passes + std::max(others, 0.0) / machine.memory_rate;
  for (Seconds& cycles : busy.busy) cycles *= machine.cycle;
  busy[Resource::l2] = sector_bytes * std::max(traffic.l2_read_sectors / machine.port_read_rate,
                                               traffic.l2_write_sectors / machine.port_write_rate);
  return busy;
}

Prediction card_demand(const Machine& machine, const Counts& counts, const Traffic& traffic, const AtomicHotSpot& hot) {
  constexpr double turning_cost = 0.07;  // of DRAM's time, between reading and writing
  Prediction busy;
  busy[Resource::dram] = (traffic.dram_read_bytes + traffic.dram_write_bytes) / machine.dram_rate *
                         (1 + turning_cost * mixing_of(traffic));
  busy[Resource::l2] =
      std::max({traffic.l2_read_sectors * machine.l2_read_sector, traffic.l2_write_sectors * machine.l2_write_sector,
                (traffic.l2_read_lines + traffic.l2_write_lines) * machine.l2_line +
                    traffic.l2_partial_writes * machine.l2_partial_write});
  busy[Resource::atomics] = std::max({counts.global_atomic_passes * machine.atomic_pass, hot.passes * machine.hot_pass,
                                      hot.float_passes * machine.hot_float_pass});
  return busy;
}

// A wait for several loads lasts as long as the slowest of them.
Seconds global_wait(const Machine& machine, const Counts& counts, const Traffic& traffic) {
  const double together = std::max(1.0, counts.load_requests / std::max(counts.chain_global_waits, 1.0));
  const auto any = [&](double share) { return 1 - std::pow(1 - share, together); };
  return machine.l1_wait + any(traffic.l1_miss_share) * (machine.l2_wait - machine.l1_wait) +
         any(traffic.l2_miss_share) * (machine.dram_wait - machine.l2_wait);
}

}  // namespace

Demand demand_of(const Machine& machine, const Residency& residency, const KernelResources& resources,
                 const KernelProfile& profile) {
  const Counts counts = as_compiled(resources, profile);
  const Traffic traffic = traffic_of(machine, residency, profile, counts);
  Demand demand{multiprocessor_demand(machine, counts, traffic),
                card_demand(machine, counts, traffic, profile.atomic_hot_spot)};
  for (Seconds& time : demand.of_multiprocessor.busy) time /= residency.blocks;
  for (Seconds& time : demand.of_card.busy) time /= residency.blocks;
  demand.of_multiprocessor[Resource::dispatch] = machine.block_dispatch;

  const double warps = residency.blocks * residency.warps_per_block;
  const Seconds barrier = machine.barrier_wait + residency.warps_per_block * machine.barrier_arrival;
  demand.computing = profile.chain_skew *
                     (counts.chain_steps * machine.step + counts.chain_shared_waits * machine.shared_wait) / warps;
  demand.waiting =
      (profile.chain_skew * counts.chain_global_waits * global_wait(machine, counts, traffic) +
       traffic.local_miss_share * std::min(counts.chain_shared_waits, counts.local_requests) * machine.l2_wait +
       counts.barriers * barrier) /
      warps;
  demand.independent_parts =
      std::clamp(counts.chain_global_waits / (counts.barriers + warps), 1.0, residency.warps_per_block);
  demand.mixing = mixing_of(traffic);
  return demand;
}

}  // namespace warpgauge
