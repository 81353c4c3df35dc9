#include "model/host_costs.hpp"

#include <algorithm>
#include <cmath>

namespace warpgauge {
namespace {

constexpr Seconds copy_latency = 2e-6;
constexpr double pageable_rate = 6.3e9;  // one core copying through the driver's staging buffer
constexpr double pinning_rate = 2.5e9;
constexpr double dram_efficiency = 0.88;

// Sixteen lanes carry about 12.5 GB/s of payload in the third generation, and twice as much in each later one.
double bus_rate(const Gpu& gpu) { return 12.5e9 * std::exp2(std::max(gpu.pcie_generation, 1) - 3); }

double copy_rate(const Gpu& gpu, Direction direction, MemoryKind memory) {
  switch (direction) {
    case Direction::fill: return dram_efficiency * gpu.bandwidth;
    case Direction::on_device: return dram_efficiency * gpu.bandwidth / 2;
    case Direction::on_host: return pageable_rate;
    default: return memory == MemoryKind::pageable ? std::min(pageable_rate, 0.7 * bus_rate(gpu)) : bus_rate(gpu);
  }
}

}  // namespace

Seconds copy_seconds(const Gpu& gpu, Direction direction, MemoryKind memory, double bytes) {
  return copy_latency + bytes / copy_rate(gpu, direction, memory);
}

Seconds allocation_seconds(MemoryKind memory, double bytes) {
  return memory == MemoryKind::pinned ? 0.5e-3 + bytes / pinning_rate : 100e-6 + bytes / 2e12;
}

Seconds release_seconds(MemoryKind memory, double bytes) { return allocation_seconds(memory, bytes) / 2; }

}  // namespace warpgauge
