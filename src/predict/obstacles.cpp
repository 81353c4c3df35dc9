#include "predict/obstacles.hpp"

#include <fmt/core.h>

#include <ranges>

#include "base/text.hpp"
#include "toolchain/ptxas.hpp"

namespace warpgauge::predict {
namespace {

using Kind = Obstacle::Kind;

constexpr int first_with_tensor_cores = 70;

// A kernel has each kind of obstacle once, however many shapes meet it.
void add(CardForecast& card, Kind kind, const std::string& kernel, std::string text) {
  for (const Obstacle& known : card.obstacles | std::views::reverse) {
    if (known.kernel != kernel) break;
    if (known.kind == kind) return;
  }
  card.obstacles.push_back({kind, kernel, std::move(text)});
  if (kind == Kind::launch || kind == Kind::double_precision || kind == Kind::tensor_cores) card.launches_legal = false;
}

void check_limits(CardForecast& card, const std::string& kernel, const Gpu& target, const FailedLaunch& launch) {
  const auto broken = check_launch(target, launch.shape, launch.resources, launch.bounds);
  if (!broken) return;
  const bool borrowed = broken->kind == BrokenLimit::Kind::registers &&
                        target.architecture.compute_capability < oldest_compiled_architecture;
  add(card, Kind::launch, kernel,
      fmt::format("The launch fails: {}{}.", broken->cause, borrowed ? ", going by a newer card's registers" : ""));
}

void check_arithmetic(CardForecast& card, const std::string& kernel, const Gpu& target, const Counts& counts) {
  if (target.fp64_lanes == 0 && counts.fp64_instructions + counts.fp64_flops > 0) {
    add(card, Kind::double_precision, kernel, "It uses double precision, which the card lacks.");
  }
  if (target.architecture.compute_capability < first_with_tensor_cores && counts.tensor_instructions > 0) {
    add(card, Kind::tensor_cores, kernel, "It uses tensor cores, which the card lacks.");
  }
}

void check_watchdog(CardForecast& card, const RecordedGroup& recorded, const Scaled& scaled) {
  const Seconds longest = std::max(recorded.group.first_seconds, recorded.group.later_seconds.max);
  if (longest * scaled.factor.high_seconds < display_watchdog) return;
  const bool likely = longest * scaled.factor.seconds >= display_watchdog;
  card.trips_watchdog |= likely;
  add(card, Kind::watchdog, recorded.kernel.name,
      fmt::format("One launch {} {}, {}. If the card drives a display, a watchdog ends it after {}.",
                  likely ? "takes" : "may take",
                  format_time(longest * (likely ? scaled.factor.seconds : scaled.factor.high_seconds)),
                  scaled.basis == Basis::measured ? "measured" : "predicted", format_time(display_watchdog)));
}

}  // namespace

std::uint64_t needed_bytes(const Record& record) {
  std::uint64_t bytes = record.memory.peak_device_bytes;
  for (const Failure& failure : record.failures) {
    if (failure.requested_bytes == 0 || contains(failure.call, "Host")) continue;
    bytes = std::max({bytes, failure.requested_bytes, failure.allocated_bytes + failure.requested_bytes});
  }
  return bytes;
}

bool holds(const Gpu& gpu, std::uint64_t bytes) { return gpu.memory_bytes == 0 || bytes < gpu.memory_bytes; }

void check_memory(CardForecast& card, const Record& record, const Gpu& target) {
  constexpr double usable_share = 0.95;
  const auto needed = static_cast<double>(needed_bytes(record)), memory = static_cast<double>(target.memory_bytes);
  if (memory == 0 || needed <= usable_share * memory) return;
  card.data_fits = holds(target, needed_bytes(record));
  add(card, Kind::memory, "",
      fmt::format("The data {}: it needs {}, and the card has {}{}.", card.data_fits ? "barely fits" : "does not fit",
                  format_bytes(needed), format_bytes(memory),
                  card.data_fits ? ", of which the context and a display take some" : ""));
}

void check_failed_launches(CardForecast& card, const Record& record, const Gpu& target) {
  for (const Failure& failure : record.failures) {
    if (!failure.launch || failure.gpu >= record.gpus.size()) continue;
    // A driver reports one largest block, whether registers or __launch_bounds__ set it. Only the second stays.
    FailedLaunch unbound = *failure.launch;
    unbound.bounds.max_threads = 0;
    const bool explained =
        check_launch(record.gpus[failure.gpu], unbound.shape, unbound.resources, unbound.bounds).has_value();
    check_limits(card, failure.kernel, target, explained ? unbound : *failure.launch);
  }
}

void check_group(CardForecast& card, const RecordedGroup& recorded, const Scaled& scaled, const Gpu& target) {
  const LaunchGroup& group = recorded.group;
  const std::string& kernel = recorded.kernel.name;
  check_watchdog(card, recorded, scaled);
  if (scaled.basis == Basis::measured) return;
  if (group.profile) check_arithmetic(card, kernel, target, group.profile->counts);
  // A library picks other kernels and shapes for another card.
  if (recorded.kernel.library || !group.has_shape()) return;
  // The launch ran, so the program asks for all the shared memory that it needs.
  const LaunchBounds bounds{.max_dynamic_shared_bytes = group.shape.dynamic_shared_bytes};
  check_limits(card, kernel, target, {group.shape, recorded.resources_on(target), bounds});
  const KernelBuild* build = build_for(recorded.kernel, group.mangled_name, target);
  if (build != nullptr && !build->problem.empty()) {
    add(card, Kind::build, kernel, fmt::format("It may need other code for this card: {}.", build->problem));
  }
}

}  // namespace warpgauge::predict
