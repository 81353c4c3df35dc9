#include <fmt/core.h>

#include "findings/kernel/rules.hpp"

namespace warpgauge::advice {
namespace {

Variant in_whole_warps(const Subject& subject, double filled) {
  Variant mended = subject.variant();
  const std::uint64_t threads = mended.shape.block.volume();
  const std::uint64_t threads_per_sm = threads * mended.shape.grid.volume() / subject.gpu.multiprocessors;
  const std::uint64_t wanted =
      std::max<std::uint64_t>(threads, std::min<std::uint64_t>(good_block_threads, threads_per_sm));
  mended.regroup(static_cast<std::uint32_t>((wanted + warp_size - 1) / warp_size * warp_size));
  scale_warp_work(mended.profile.counts, filled);
  return mended;
}

}  // namespace

std::optional<Advice> partial_warp(const Subject& subject) {
  constexpr double nearly_full = 0.9;
  const LaunchShape& shape = subject.group.shape;
  const std::uint64_t threads = shape.block.volume(), lanes = shape.warps_per_block() * warp_size;
  const double filled = static_cast<double>(threads) / static_cast<double>(lanes);
  if (filled > nearly_full || threads * shape.grid.volume() < warp_size) return std::nullopt;
  return Advice{subject.kernel.launched_at,
                fmt::format("A block of {} takes up {} lanes, so {} of them never work.", count_of(threads, "thread"),
                            lanes, format_percent(1 - filled)),
                fmt::format("Use a multiple of 32 threads a block, such as {}.", good_block_threads),
                subject.counted() ? subject.saving(in_whole_warps(subject, filled))
                                  : subject.saving(subject.timed().in_whole_warps())};
}

}  // namespace warpgauge::advice
