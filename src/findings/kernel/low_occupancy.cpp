#include <fmt/core.h>

#include "findings/kernel/rules.hpp"

namespace warpgauge::advice {
namespace {

constexpr double low_fraction = 0.5;

// Changes the shape or the resources so that more warps fit, and words that change.
struct Remedy {
  const Architecture& limits;
  LaunchShape& shape;
  KernelResources& resources;
  std::string cause, fix;

  std::uint64_t most_blocks() const {
    return std::clamp<std::uint64_t>(limits.max_warps_per_sm / shape.warps_per_block(), 1,
                                     std::max(limits.max_blocks_per_sm, 1U));
  }

  void use_less_shared_memory() {
    const auto allowed =
        static_cast<std::uint32_t>(limits.shared_bytes_per_sm / most_blocks() - limits.reserved_shared_bytes);
    cause = fmt::format("{} of shared memory a block",
                        format_bytes(static_cast<double>(resources.static_shared_bytes) + shape.dynamic_shared_bytes));
    fix = fmt::format("Keep shared memory under {} a block, or give each block more threads.", format_bytes(allowed));
    resources.static_shared_bytes = allowed;
    shape.dynamic_shared_bytes = 0;
  }

  void use_fewer_registers(const Occupancy& occupancy) {
    constexpr std::uint64_t most_growth = 4, register_step = 8;
    const std::uint64_t blocks = std::min(most_growth * occupancy.blocks_per_sm, most_blocks());
    const std::uint64_t threads = blocks * shape.warps_per_block() * warp_size;
    cause = fmt::format("{} registers a thread", resources.registers);
    resources.registers = static_cast<std::uint32_t>(limits.registers_per_sm / threads / register_step * register_step);
    fix = fmt::format(
        "Keep fewer values alive in each thread: {} registers would let {} blocks fit. "
        "Forcing that with __launch_bounds__ helps only if little spills.",
        resources.registers, blocks);
  }
};

}  // namespace

std::optional<Advice> low_occupancy(const Subject& subject) {
  const Occupancy occupancy = subject.occupancy();
  const std::uint64_t threads = subject.group.shape.block.volume();
  const bool by_block_size = occupancy.limit == OccupancyLimit::blocks || occupancy.limit == OccupancyLimit::warps;
  if (occupancy.fraction > low_fraction || occupancy.waves <= 1) return std::nullopt;
  if (by_block_size && threads < warp_size) return std::nullopt;  // partial-warp's

  Variant mended{subject.group.shape, subject.group.resources, subject.group.profile.value_or(KernelProfile{})};
  Remedy remedy{subject.gpu.architecture, mended.shape, mended.resources};
  if (by_block_size) {
    remedy.cause = fmt::format("{} threads a block", threads);
    remedy.fix = fmt::format("Launch {} threads a block.", good_block_threads);
    mended.regroup(good_block_threads);
  } else if (occupancy.limit == OccupancyLimit::shared_memory) {
    remedy.use_less_shared_memory();
  } else {
    remedy.use_fewer_registers(occupancy);
  }
  return Advice{subject.kernel.launched_at,
                fmt::format("With {}, a multiprocessor holds only {} of its warps{}.", remedy.cause,
                            format_percent(occupancy.fraction),
                            subject.counted() ? ", too few to keep it busy" : ", which may be too few to keep it busy"),
                remedy.fix,
                subject.counted() ? subject.saving(mended) : subject.saving(subject.timed().at_higher_occupancy())};
}

}  // namespace warpgauge::advice
