#include "model/traffic.hpp"

#include <algorithm>
#include <cmath>

namespace warpgauge {
namespace {

double ratio(double part, double whole) { return whole > 0 ? std::min(part / whole, 1.0) : 0; }

// The chance that data is gone after `distance` bytes of other data: caches are not perfectly LRU, so the step is a
// slope, from a fifth under the capacity to a fifth over.
double evicted(double distance, double capacity) {
  return capacity > 0 ? std::clamp(0.5 + 2.5 * (distance / capacity - 1), 0.0, 1.0) : 1;
}

// The same for data that is picked at random from `bytes`.
double missed_at_random(double bytes, double capacity) { return bytes > capacity ? 1 - capacity / bytes : 0; }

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

// DRAM delivers a sector that is alone in its line at a third of its rate.
double scatter_penalty(double lines, double sectors) { return std::max(1.0, 3 * ratio(lines, sectors)); }

double warps_on_card(const Residency& residency) {
  return std::min(residency.blocks_per_sm * residency.active_sms, residency.blocks) * residency.warps_per_block;
}

void add_global_traffic(Traffic& traffic, const Machine& machine, const Residency& residency,
                        const KernelProfile& profile, const Counts& counts) {
  // A launch usually follows another, or a copy, that left its data in L2 if it fits.
  const double cold = evicted(profile.footprint_bytes, machine.l2_stream_bytes);
  const double written_sectors = counts.store_sectors + counts.global_atomic_passes;
  const std::array penalty = {scatter_penalty(counts.load_lines, counts.load_sectors),
                              scatter_penalty(counts.store_lines + counts.global_atomic_passes, written_sectors)};
  double l1_fill = 0, read = 0, written = 0,
         dram_sectors = cold * late_reuse(profile.reuse, warps_on_card(residency), machine.l2_stream_bytes);
  traffic.dram_read_bytes = sector_bytes * dram_sectors;
  for (const ArrayUse& array : profile.arrays) {
    // What blocks pick out or come back to from afar is gone each time.
    const double scatter = penalty.at(array.written ? 1 : 0);
    const bool streamed = scatter == 1 && array.block_bytes < 2 * array.bytes;
    const double far = streamed ? 0 : missed_at_random(std::min(array.reach_bytes, array.bytes), machine.l2_bytes);
    const double from_afar = far * array.block_bytes * scatter, near = (1 - far) * cold;
    if (array.written) {
      written += array.bytes;
      traffic.dram_write_bytes += near * array.burst_bytes + from_afar;
      traffic.dram_read_bytes += scatter > 1 ? from_afar : 0;
    } else {
      read += array.bytes;
      l1_fill += bytes_into_l1(array, residency);
      dram_sectors += (near * array.bytes + far * array.block_bytes) / sector_bytes;
      traffic.dram_read_bytes += near * array.burst_bytes + from_afar;
    }
  }
  // The rest of a sector that is never written whole must be read.
  const double unfinished = std::min(1.0, 2 * (1 - ratio(sector_bytes * counts.needed_store_sectors, written)));
  traffic.dram_read_bytes += cold * unfinished * std::max(profile.footprint_bytes - read, 0.0);

  const double late = late_reuse(profile.reuse, residency.warps_per_sm(), residency.cache_bytes);
  traffic.l2_read_sectors = std::min(counts.load_sectors, l1_fill / sector_bytes + late);
  traffic.l1_miss_share = ratio(traffic.l2_read_sectors, counts.load_sectors);
  traffic.l2_miss_share = std::min(ratio(dram_sectors, counts.load_sectors), traffic.l1_miss_share);
  traffic.l2_read_lines = traffic.l1_miss_share * counts.load_lines;
  traffic.l2_write_sectors = counts.store_sectors - counts.merged_store_sectors;
  traffic.l2_write_lines = counts.store_lines;
  traffic.l2_partial_writes = counts.partial_store_sectors;
}

// Loads hit as far as the resident threads' frames fit in a cache, and global data that streams through does not push
// them out. Every store goes through to L2.
void add_local_traffic(Traffic& traffic, const Machine& machine, const Residency& residency, const Counts& counts) {
  const double passing =
      ratio(traffic.l2_read_sectors, std::max(counts.local_load_sectors, counts.local_store_sectors));
  const auto missed = [&](double warps, double capacity, double swept_capacity) {
    const double bytes = warps * warp_size * residency.local_bytes;
    return std::max(missed_at_random(bytes, capacity), passing * evicted(bytes * (1 + passing), swept_capacity));
  };
  traffic.local_miss_share = missed(residency.warps_per_sm(), residency.cache_bytes, residency.cache_bytes);
  const double misses = traffic.local_miss_share * counts.local_load_sectors;
  traffic.l2_read_sectors += misses;
  traffic.l2_read_lines += traffic.local_miss_share * counts.local_load_lines;
  traffic.l2_write_sectors += counts.local_store_sectors;
  traffic.l2_write_lines += counts.local_store_lines;
  traffic.l2_partial_writes += counts.partial_local_sectors;
  const double beyond_l2 = missed(warps_on_card(residency), machine.l2_stream_bytes, machine.l2_bytes);
  traffic.dram_read_bytes += sector_bytes * beyond_l2 * misses;
  traffic.dram_write_bytes += sector_bytes * beyond_l2 * counts.local_store_sectors;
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
  Traffic traffic;
  add_global_traffic(traffic, machine, residency, profile, counts);
  if (counts.local_requests > 0) add_local_traffic(traffic, machine, residency, counts);
  return traffic;
}

}  // namespace warpgauge
