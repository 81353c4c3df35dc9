#include <fmt/core.h>

#include "findings/kernel/rules.hpp"

namespace warpgauge::advice {
namespace {

// Blocks that first combine their updates in shared memory reach each line of the hot spot once.
std::optional<Advice> in_global_memory(const Subject& subject) {
  constexpr double hot_spot_lines = 4, spots_in_shared_memory = 96;
  const AtomicHotSpot& hot = subject.profile().atomic_hot_spot;
  const double writers = std::min(static_cast<double>(subject.group.shape.grid.volume()),
                                  static_cast<double>(subject.occupancy().blocks_per_sm) * subject.gpu.multiprocessors);
  const bool combined = hot.requests <= 1.5 * hot_spot_lines * writers &&
                        hot.passes <= sectors_per_line * hot.requests && hot.float_passes <= 1.5 * writers;
  if (combined) return std::nullopt;

  Variant mended = subject.variant();
  Counts& counts = mended.profile.counts;
  const double requests = std::min(writers, hot.requests);
  const double sectors =
      hot.float_passes == hot.passes ? 1 : std::min<double>(hot.passes / hot.requests, sectors_per_line);
  mended.profile.atomic_hot_spot = {hot.location, requests, requests * sectors, std::min(hot.float_passes, requests)};
  if (counts.global_atomic_passes <= spots_in_shared_memory * hot.passes)
    counts.global_atomic_passes *= requests * sectors / hot.passes;
  counts.shared_atomic_passes += counts.global_atomic_requests;
  return Advice{
      hot.location,
      fmt::format("Its atomics queue for the same addresses: {} updates in one place must go one after another.",
                  format_count(static_cast<std::uint64_t>(hot.passes))),
      "Let each block combine many updates in registers or shared memory, and add its totals once.",
      subject.saving(mended)};
}

std::optional<Advice> in_shared_memory(const Subject& subject) {
  const auto [location, line] = subject.worst_line([](const Counts& counts) { return counts.shared_atomic_passes; });
  const double requests = line.atomic_requests - line.global_atomic_requests;
  constexpr double few_collisions = 4;  // random choices among a few hundred addresses collide this much
  if (!(requests > 0) || line.atomic_collisions < few_collisions * line.atomic_requests) return std::nullopt;

  Variant mended = subject.variant();
  Counts& counts = mended.profile.counts;
  counts.shared_atomic_passes = counts.atomic_requests - counts.global_atomic_requests;
  return Advice{
      location,
      fmt::format("In each atomic on shared memory, {} lanes wait for another that has the same address.",
                  format_mean(line.atomic_collisions / line.atomic_requests)),
      "Combine the updates in registers or with __shfl_down_sync first, or keep several copies of the counters.",
      subject.saving(mended)};
}

}  // namespace

std::optional<Advice> atomic_contention(const Subject& subject) {
  const std::optional<Advice> global = in_global_memory(subject), shared = in_shared_memory(subject);
  return !global || (shared && shared->saves > global->saves) ? shared : global;
}

}  // namespace warpgauge::advice
