#include <fmt/core.h>

#include "findings/kernel/rules.hpp"

namespace warpgauge::advice {

void scale_warp_work(Counts& counts, double factor) {
  for (const auto field : {&Counts::warp_instructions, &Counts::fp32_instructions, &Counts::fp64_instructions,
                           &Counts::integer_instructions, &Counts::multiply_instructions, &Counts::special_instructions,
                           &Counts::convert64_instructions, &Counts::memory_instructions, &Counts::movable_instructions,
                           &Counts::load_requests, &Counts::store_requests, &Counts::load_passes, &Counts::store_passes,
                           &Counts::shared_passes, &Counts::chain_steps, &Counts::chain_shared_waits,
                           &Counts::chain_global_waits, &Counts::barriers}) {
    counts.*field *= factor;
  }
}

std::optional<Advice> divergence(const Subject& subject) {
  constexpr double mostly_active = 0.8;
  const LaunchShape& shape = subject.group.shape;
  const Counts& counts = subject.profile().counts;
  const double lanes = static_cast<double>(shape.block.volume()) / static_cast<double>(shape.warps_per_block());
  const double active = counts.thread_instructions / (lanes * counts.warp_instructions);
  if (!(active < mostly_active)) return std::nullopt;

  // Lanes that work together shorten the instruction stream, but each still waits for its own loads and barriers.
  Variant mended = subject.variant();
  scale_warp_work(mended.profile.counts, active);
  mended.profile.counts.barriers = counts.barriers;
  const auto idle_lanes = [&](const Counts& line) { return lanes * line.warp_instructions - line.thread_instructions; };
  const LineCounts worst = subject.worst_line(idle_lanes);
  return Advice{
      worst.location,
      fmt::format("Threads of a warp take different branches or loop counts: only {} of {} lanes work at a time.",
                  format_mean(active * lanes), format_mean(lanes)),
      "Sort or assign the work so that neighbouring threads take the same path.", subject.saving(mended)};
}

}  // namespace warpgauge::advice
