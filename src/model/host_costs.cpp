#include "model/host_costs.hpp"

#include <algorithm>
#include <cmath>

namespace warpgauge {
namespace {

constexpr Seconds copy_latency = 2e-6;
constexpr double pinning_rate = 2.4e9, unpinning_rate = 9.6e9;
constexpr double dram_efficiency = 0.9;

// One core copying through the driver's staging buffer.
constexpr double pageable_upload_rate = 7e9, pageable_download_rate = 13e9;

// Smaller allocations come out of a block that the driver already has.
constexpr double least_mapped_bytes = 1 << 20;
constexpr Seconds pooled_allocation = 5e-6;

// Sixteen lanes carry about 13.6 GB/s of payload in the third generation, and twice as much in each later one.
double bus_rate(const Gpu& gpu) { return 13.6e9 * std::exp2(std::max(gpu.pcie_generation, 1) - 3); }

double measured_rate(const Measurements& measured, Direction direction, MemoryKind memory) {
  const bool download = direction == Direction::to_host;
  if (memory == MemoryKind::pageable) return download ? measured.pageable_download : measured.pageable_upload;
  return download ? measured.pinned_download : measured.pinned_upload;
}

double copy_rate(const Gpu& gpu, Direction direction, MemoryKind memory) {
  switch (direction) {
    case Direction::fill: return dram_efficiency * gpu.bandwidth;
    case Direction::on_device: return dram_efficiency * gpu.bandwidth / 2;
    case Direction::on_host: return pageable_download_rate;
    default: break;
  }
  if (const double rate = gpu.measured ? measured_rate(*gpu.measured, direction, memory) : 0; rate > 0) return rate;
  if (memory != MemoryKind::pageable) return bus_rate(gpu);
  return std::min(direction == Direction::to_host ? pageable_download_rate : pageable_upload_rate, 0.7 * bus_rate(gpu));
}

}  // namespace

Seconds copy_seconds(const Gpu& gpu, Direction direction, MemoryKind memory, double bytes) {
  return copy_latency + bytes / copy_rate(gpu, direction, memory);
}

Seconds allocation_seconds(MemoryKind memory, double bytes) {
  if (bytes < least_mapped_bytes) return pooled_allocation + (memory == MemoryKind::pinned ? bytes / pinning_rate : 0);
  return memory == MemoryKind::pinned ? 0.2e-3 + bytes / pinning_rate : 60e-6;
}

Seconds release_seconds(MemoryKind memory, double bytes) {
  if (bytes < least_mapped_bytes) return pooled_allocation;
  return memory == MemoryKind::pinned ? 0.1e-3 + bytes / unpinning_rate : 45e-6 + bytes / 2.7e12;
}

}  // namespace warpgauge
