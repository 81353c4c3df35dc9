#include <fmt/core.h>

#include "findings/kernel/rules.hpp"

namespace warpgauge::advice {
namespace {

// A thread that does no more than this has one element, and nothing to share out.
constexpr double instructions_of_one_element = 48;

// With more blocks than multiprocessors, what evening them out would save is tail-wave's.
Seconds modelled_saving(const Subject& subject, std::uint64_t full_wave) {
  const LaunchShape& shape = subject.group.shape;
  const std::uint64_t blocks = shape.grid.volume(), multiprocessors = subject.gpu.multiprocessors;
  const double most_blocks = subject.profile().counts.warp_instructions / static_cast<double>(shape.warps_per_block()) /
                             instructions_of_one_element;
  if (most_blocks < 2 * static_cast<double>(blocks)) return 0;
  Variant filled = subject.variant(), evened = filled;
  filled.split_into(std::min(full_wave, static_cast<std::uint64_t>(most_blocks)));
  evened.split_into((blocks + multiprocessors - 1) / multiprocessors * multiprocessors);
  return subject.saving(filled) - (blocks > multiprocessors ? std::max(subject.saving(evened), 0.0) : 0);
}

}  // namespace

std::optional<Advice> small_grid(const Subject& subject) {
  const Occupancy occupancy = subject.occupancy();
  const std::uint64_t blocks = subject.group.shape.grid.volume(), multiprocessors = subject.gpu.multiprocessors;
  if (blocks >= multiprocessors && occupancy.waves > 0.5) return std::nullopt;
  const std::uint64_t full_wave = occupancy.blocks_per_sm * multiprocessors;
  const std::string evidence =
      blocks < multiprocessors
          ? fmt::format("It launches {} on {} multiprocessors, so {} idle.", count_of(blocks, "block"), multiprocessors,
                        count_of(multiprocessors - blocks, "stays", "stay"))
          : fmt::format("Its {} fill {} of the card's warp slots, too few to hide latency.", count_of(blocks, "block"),
                        format_percent(occupancy.waves * occupancy.fraction));
  return Advice{
      subject.kernel.launched_at, evidence,
      fmt::format("Split the work over at least {} blocks of this size.", format_count(full_wave)),
      subject.counted() ? modelled_saving(subject, full_wave) : subject.saving(subject.timed().on_whole_card())};
}

}  // namespace warpgauge::advice
