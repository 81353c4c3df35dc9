#include <fmt/core.h>

#include "findings/kernel/rules.hpp"

namespace warpgauge::advice {

std::optional<Advice> tail_wave(const Subject& subject) {
  const std::uint64_t blocks = subject.group.shape.grid.volume(), multiprocessors = subject.gpu.multiprocessors;
  if (blocks <= multiprocessors) return std::nullopt;

  // A grid that is resident all at once has a tail too, when some multiprocessors get one block more than the rest.
  const std::uint64_t resident = subject.occupancy().blocks_per_sm * multiprocessors;
  const std::uint64_t wave = blocks > resident ? resident : multiprocessors;
  const std::uint64_t tail = blocks % wave;
  if (tail == 0) return std::nullopt;

  Advice advice{
      subject.kernel.launched_at,
      fmt::format("Its {} blocks make {} of {} and a last one of {}, in which much of the card is idle.",
                  format_count(blocks), count_of(blocks / wave, "wave"), format_count(wave), format_count(tail)),
      fmt::format("Split the work into many more, shorter blocks, or into a multiple of {}.", format_count(wave))};
  if (subject.counted()) {
    Variant even = subject.variant();
    even.split_into(blocks - tail + wave);
    advice.saves = subject.saving(even);
  } else {
    advice.saves = subject.saving(subject.timed().in_even_waves());
  }
  return advice;
}

}  // namespace warpgauge::advice
