#include "model/traffic.hpp"

#include <algorithm>
#include <cmath>

namespace warpgauge {
namespace {

double ratio(double part, double whole) { return whole > 0 ? std::min(part / whole, 1.0) : 0; }

// The chance that data is gone after `distance` bytes of other data: caches are not perfectly LRU, so the step is a
// slope from two thirds of the capacity to five thirds.
double evicted(double distance, double capacity) {
  return capacity > 0 ? std::clamp(distance / capacity - 2.0 / 3, 0.0, 1.0) : 1;
}

// The same for data that is picked at random from `bytes`.
double missed_at_random(double bytes, double capacity) { return 1 - ratio(capacity, bytes); }

// The sectors that blocks load again too late, when this many warps share the cache.
double late_reuse(const ReuseDistances& reuse, double warps, double capacity) {
  double sectors = 0, distance = cache_line_bytes * warps;
  for (const double reused : reuse) {
    sectors += reused * evicted(distance, capacity);
    distance *= 2;
  }
  return sectors;
}

// Blocks that follow each other on a multiprocessor find in its L1 only what is small enough to stay there.
double bytes_into_l1(const ArrayUse& array, const Residency& residency) {
  const double once_each = std::min(array.block_bytes, array.bytes * residency.active_sms);
  return once_each + (array.block_bytes - once_each) * missed_at_random(array.bytes, residency.cache_bytes);
}

}  // namespace

Residency residency_of(const Gpu& gpu, const Machine& machine, const LaunchShape& shape,
                       const KernelResources& resources) {
  Residency residency{std::max(1.0, static_cast<double>(shape.grid.volume())),
                      std::max(1.0, static_cast<double>(shape.warps_per_block()))};
  const double fitting = std::max(1U, occupancy_of(gpu, shape, resources).blocks_per_sm);
  residency.blocks_per_sm = std::min(fitting, std::ceil(residency.blocks / machine.multiprocessors));
  residency.active_sms = std::min(residency.blocks, machine.multiprocessors);
  const double shared = static_cast<double>(resources.static_shared_bytes) + shape.dynamic_shared_bytes +
                        gpu.architecture.reserved_shared_bytes;
  residency.cache_bytes = std::max(machine.l1_bytes - fitting * shared, 0.0);
  residency.local_bytes = resources.local_bytes;
  return residency;
}

Traffic traffic_of(const Machine& machine, const Residency& residency, const KernelProfile& profile,
                   const Counts& counts) {
  const double card_warps =
      std::min(residency.warps_per_sm() * residency.active_sms, residency.blocks * residency.warps_per_block);
  const double local_bytes_per_warp = counts.local_requests > 0 ? residency.local_bytes * warp_size : 0;
  const double local_bytes = local_bytes_per_warp * card_warps;

  // A launch usually follows another, or a copy, that left its data in L2 if it fits.
  const double cold = evicted(profile.footprint_bytes + local_bytes, machine.l2_bytes);
  double l1_fill = 0, dram_read = 0, dram_write = 0;
  for (const ArrayUse& array : profile.arrays) {
    const double again = std::max(array.block_bytes - array.bytes, 0.0);
    const double far = missed_at_random(std::min(array.reach_bytes, array.bytes), machine.l2_bytes);
    (array.written ? dram_write : dram_read) += cold * array.bytes + far * again;
    if (!array.written) l1_fill += bytes_into_l1(array, residency);
  }
  dram_read += sector_bytes * cold * late_reuse(profile.reuse, card_warps, machine.l2_bytes);
  const double l1_misses =
      std::min(counts.load_sectors,
               l1_fill / sector_bytes + late_reuse(profile.reuse, residency.warps_per_sm(), residency.cache_bytes));

  Traffic traffic;
  traffic.l1_miss_share = ratio(l1_misses, counts.load_sectors);
  traffic.l2_miss_share = std::min(ratio(dram_read / sector_bytes, counts.load_sectors), traffic.l1_miss_share);
  traffic.local_miss_share = evicted(local_bytes_per_warp * residency.warps_per_sm(), residency.cache_bytes);
  const double local_misses = traffic.local_miss_share * counts.local_load_sectors;
  traffic.l2_read_sectors = l1_misses + local_misses;
  traffic.l2_write_sectors = counts.store_sectors + counts.local_store_sectors;
  traffic.l2_lines = traffic.l1_miss_share * counts.load_lines + traffic.local_miss_share * counts.local_load_lines +
                     counts.store_lines + counts.local_store_lines;
  traffic.l2_partial_writes = counts.partial_store_sectors + counts.partial_local_sectors;
  traffic.dram_bytes =
      dram_read + dram_write +
      sector_bytes * evicted(local_bytes, machine.l2_bytes) * (local_misses + counts.local_store_sectors);
  return traffic;
}

// The spilled words are taken to be used as often as the others that are alive beside them.
Counts spills_of(const KernelResources& resources, const KernelProfile& profile) {
  constexpr double word_bytes = 4, sectors_per_line = cache_line_bytes / sector_bytes;
  constexpr double frame_alignment = 8;
  const double spilled_bytes =
      resources.local_bytes - std::ceil(profile.frame_bytes / frame_alignment) * frame_alignment;
  if (spilled_bytes <= 0) return {};
  const double accesses = ratio(spilled_bytes / word_bytes, profile.pressure.live_words) * profile.pressure.word_uses;
  Counts spills;
  spills.warp_instructions = spills.memory_instructions = spills.local_requests = accesses;
  spills.thread_instructions = accesses * warp_size;
  spills.local_bytes = accesses * cache_line_bytes;
  spills.local_load_lines = spills.local_store_lines = accesses / 2;
  spills.local_load_sectors = spills.local_store_sectors = accesses / 2 * sectors_per_line;
  return spills;
}

void drop_local_accesses(Counts& counts) {
  counts.memory_instructions -= std::min(counts.memory_instructions, counts.local_requests);
  counts.local_bytes = counts.local_requests = counts.local_load_lines = counts.local_store_lines = 0;
  counts.local_load_sectors = counts.local_store_sectors = counts.partial_local_sectors = 0;
}

}  // namespace warpgauge
