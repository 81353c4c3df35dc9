#include "gpus/occupancy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "base/units.hpp"

namespace warpgauge {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint32_t>::max();

std::uint64_t round_up(std::uint64_t value, std::uint64_t unit) {
  return unit == 0 ? value : (value + unit - 1) / unit * unit;
}

std::uint64_t registers_per_block(const Architecture& limits, const LaunchShape& shape, std::uint64_t registers) {
  const std::uint64_t warps = round_up(shape.warps_per_block(), limits.warp_unit);
  return limits.registers_by_block ? round_up(warps * warp_size * registers, limits.register_unit)
                                   : warps * round_up(warp_size * registers, limits.register_unit);
}

// Each scheduler has its own share of the register file, so warps fit in multiples of the warp unit.
std::uint64_t blocks_by_registers(const Architecture& limits, const LaunchShape& shape, std::uint64_t registers) {
  if (registers == 0) return unlimited;
  if (limits.registers_by_block) return limits.registers_per_sm / registers_per_block(limits, shape, registers);
  const std::uint64_t warps = limits.registers_per_sm / round_up(warp_size * registers, limits.register_unit);
  return warps / limits.warp_unit * limits.warp_unit / shape.warps_per_block();
}

std::uint64_t shared_bytes(const LaunchShape& shape, const KernelResources& resources) {
  return std::uint64_t{resources.static_shared_bytes} + shape.dynamic_shared_bytes;
}

std::string excess(std::uint64_t asked, std::string_view what, std::uint64_t limit, std::string_view owner) {
  return fmt::format("{} {} is {} over {} limit of {}", format_count(asked), what, format_count(asked - limit), owner,
                     format_count(limit));
}

std::optional<BrokenLimit> check_extent(const char* what, const Dim3& asked, const Dim3& limit, const char* fix) {
  for (const auto& [axis, member] : {std::pair{'x', &Dim3::x}, {'y', &Dim3::y}, {'z', &Dim3::z}}) {
    if (asked.*member == 0) {
      return BrokenLimit{BrokenLimit::Kind::shape, fmt::format("the {}'s {} is 0, and must be at least 1", what, axis),
                         "Round the division up, (n + threads - 1) / threads, and skip the launch when n is 0."};
    }
    if (asked.*member > limit.*member) {
      const std::string place = fmt::format("in the {}'s {}", what, axis);
      return BrokenLimit{BrokenLimit::Kind::shape, excess(asked.*member, place, limit.*member, "the card's"), fix};
    }
  }
  return std::nullopt;
}

std::optional<BrokenLimit> check_shape(const Architecture& limits, const LaunchShape& shape,
                                       const LaunchBounds& bounds) {
  const std::uint64_t threads = shape.block.volume();
  if (threads > limits.max_threads_per_block) {
    return BrokenLimit{BrokenLimit::Kind::shape,
                       excess(threads, "threads a block", limits.max_threads_per_block, "the card's"),
                       fmt::format("Launch at most {} threads a block, and give each thread several elements.",
                                   format_count(limits.max_threads_per_block))};
  }
  if (bounds.max_threads != 0 && threads > bounds.max_threads) {
    return BrokenLimit{BrokenLimit::Kind::shape,
                       excess(threads, "threads a block", bounds.max_threads, "the kernel's __launch_bounds__"),
                       "Launch smaller blocks, or raise the kernel's __launch_bounds__."};
  }
  if (auto broken = check_extent("block", shape.block, max_block(limits), "Put the long side of the block in x.")) {
    return broken;
  }
  return check_extent("grid", shape.grid, max_grid(limits), "Put the long side in x, or loop over it in the kernel.");
}

std::optional<BrokenLimit> check_shared(const Architecture& limits, const LaunchShape& shape,
                                        const KernelResources& resources, const LaunchBounds& bounds) {
  const std::uint64_t asked = shared_bytes(shape, resources);
  const std::uint64_t allowed = bounds.max_dynamic_shared_bytes != 0
                                    ? std::uint64_t{bounds.max_dynamic_shared_bytes} + resources.static_shared_bytes
                                    : default_shared_bytes_per_block(limits);
  constexpr const char* what = "bytes of shared memory a block";
  if (asked > limits.max_shared_bytes_per_block) {
    return BrokenLimit{BrokenLimit::Kind::shared_memory,
                       excess(asked, what, limits.max_shared_bytes_per_block, "the card's"), "Use smaller tiles."};
  }
  if (asked <= allowed) return std::nullopt;
  return BrokenLimit{BrokenLimit::Kind::shared_memory, excess(asked, what, allowed, "the kernel's present"),
                     fmt::format("Before the launch, call cudaFuncSetAttribute(kernel, "
                                 "cudaFuncAttributeMaxDynamicSharedMemorySize, {}).",
                                 shape.dynamic_shared_bytes)};
}

}  // namespace

Occupancy occupancy_of(const Gpu& gpu, const LaunchShape& shape, const KernelResources& resources) {
  const Architecture& limits = gpu.architecture;
  const std::uint64_t warps = shape.warps_per_block();
  if (warps == 0 || limits.max_warps_per_sm == 0 || limits.warp_unit == 0) return {};
  const std::uint64_t shared =
      round_up(shared_bytes(shape, resources) + limits.reserved_shared_bytes, limits.shared_unit);
  const auto [blocks, limit] = std::min<std::pair<std::uint64_t, OccupancyLimit>>({
      {limits.max_warps_per_sm / warps, OccupancyLimit::warps},
      {limits.max_blocks_per_sm, OccupancyLimit::blocks},
      {blocks_by_registers(limits, shape, resources.registers), OccupancyLimit::registers},
      {shared == 0 ? unlimited : limits.shared_bytes_per_sm / shared, OccupancyLimit::shared_memory},
  });
  const auto resident = static_cast<double>(blocks * gpu.multiprocessors);
  return {static_cast<std::uint32_t>(blocks), static_cast<double>(blocks * warps) / limits.max_warps_per_sm, limit,
          resident == 0 ? 0 : static_cast<double>(shape.grid.volume()) / resident};
}

const char* name_of(OccupancyLimit limit) {
  constexpr std::array names = {"warps", "blocks", "registers", "shared memory"};
  return names.at(static_cast<std::size_t>(limit));
}

std::optional<BrokenLimit> check_launch(const Gpu& gpu, const LaunchShape& shape, const KernelResources& resources,
                                        const LaunchBounds& bounds) {
  const Architecture& limits = gpu.architecture;
  if (auto broken = check_shape(limits, shape, bounds)) return broken;
  if (auto broken = check_shared(limits, shape, resources, bounds)) return broken;
  if (const auto asked = registers_per_block(limits, shape, resources.registers); asked > limits.registers_per_sm) {
    const std::string what = fmt::format("registers a block ({} a thread)", resources.registers);
    return BrokenLimit{BrokenLimit::Kind::registers, excess(asked, what, limits.registers_per_sm, "the card's"),
                       fmt::format("Launch smaller blocks, or declare the kernel __launch_bounds__({}) so that the "
                                   "compiler makes it fit.",
                                   shape.block.volume())};
  }
  const std::uint64_t resident = std::uint64_t{occupancy_of(gpu, shape, resources).blocks_per_sm} * gpu.multiprocessors;
  if (bounds.cooperative && shape.grid.volume() > resident) {
    return BrokenLimit{BrokenLimit::Kind::residency,
                       excess(shape.grid.volume(), "blocks resident at once", resident, "a cooperative launch's"),
                       "Size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor, and loop over the work."};
  }
  return std::nullopt;
}

Dim3 max_grid(const Architecture& architecture) {
  const int capability = architecture.compute_capability;
  return {capability < 30 ? 65535U : 2147483647U, 65535, capability < 20 ? 1U : 65535U};
}

Dim3 max_block(const Architecture& architecture) {
  return {architecture.max_threads_per_block, architecture.max_threads_per_block, 64};
}

std::uint32_t default_shared_bytes_per_block(const Architecture& architecture) {
  return std::min(architecture.max_shared_bytes_per_block, 48U * 1024);
}

}  // namespace warpgauge
