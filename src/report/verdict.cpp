#include "report/verdict.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace warpgauge {
namespace {

std::string in_words(std::vector<std::string> items) {
  if (items.size() < 2) return join(items, "");
  const std::string last = items.back();
  items.pop_back();
  return fmt::format("{} and {}", join(items, ", "), last);
}

// What the program would take without us.
Seconds program_time(const TimeBreakdown& time) { return time.wall() - time[Phase::warpgauge]; }

// The phases beside the kernels that have at least a twentieth of the time, the longest first.
std::vector<std::string> other_phases(const TimeBreakdown& time) {
  constexpr std::size_t most = 4;
  std::vector<std::string> texts;
  for (const Phase phase : phases_by_time(time)) {
    if (phase == Phase::kernels || phase == Phase::warpgauge || time[phase] < program_time(time) / 20 ||
        texts.size() == most)
      continue;
    texts.push_back(fmt::format("{} ({})", describe(phase), format_time(time[phase])));
  }
  return texts;
}

std::string narrowing_of(const Narrowing& narrowing) {
  std::vector<std::string> limits;
  if (!narrowing.range.empty()) limits.push_back(fmt::format("NVTX ranges matching '{}'", narrowing.range));
  if (!narrowing.kernel.empty()) limits.push_back(fmt::format("kernels matching '{}'", narrowing.kernel));
  if (narrowing.delay > 0 || narrowing.duration > 0) {
    limits.push_back(
        fmt::format("the time from {} to {}", narrowing.delay > 0 ? format_time(narrowing.delay) : "the start",
                    narrowing.duration > 0 ? format_time(narrowing.delay + narrowing.duration) : "the end"));
  }
  return fmt::format("Narrowed to {}.", in_words(limits));
}

}  // namespace

std::array<Phase, phase_count> phases_by_time(const TimeBreakdown& time) {
  std::array<Phase, phase_count> phases{};
  for (std::size_t i = 0; i < phase_count; ++i) phases[i] = static_cast<Phase>(i);
  std::ranges::stable_sort(phases, std::greater{}, [&](Phase phase) { return time[phase]; });
  return phases;
}

std::string headline(const Record& record) {
  if (record.gpus.empty()) return record.program.name;
  const std::size_t others = record.gpus.size() - 1;
  return fmt::format("{} on {}{}, {}", record.program.name, record.gpus.front().name,
                     others == 0 ? "" : " and " + count_of(others, "other GPU"), time_word(record.origin));
}

std::string verdict(const Record& record) {
  const TimeBreakdown& time = record.time;
  const auto faults = std::ranges::count(record.findings, true, &Finding::fault);
  std::string text = faults == 0 ? "" : fmt::format("{} to fix first. ", count_of(faults, "fault"));
  if (time[Phase::kernels] == 0) {
    text += fmt::format("No kernel ran in {}.", format_time(program_time(time)));
  } else {
    const bool single = record.kernels.size() == 1 && record.narrowing.kernel.empty();
    text += fmt::format("{} {} of the program's {} ({}).", single ? "The kernel takes" : "Kernels take",
                        format_time(time[Phase::kernels]), format_time(program_time(time)),
                        format_percent(time[Phase::kernels] / program_time(time)));
  }
  const std::vector<std::string> others = other_phases(time);
  if (others.empty() || record.gpus.empty()) return text;
  return fmt::format("{} Most of the {} goes to {}.", text, time[Phase::kernels] > 0 ? "rest" : "time",
                     in_words(others));
}

std::vector<std::string> caveats(const Record& record) {
  std::vector<std::string> texts = record.notes;
  if (record.partial && !texts.empty()) texts.front().insert(0, "Partial record. ");
  if (record.emulation && record.emulation->results_void) {
    texts.emplace_back("The program's own results are void: --sample ran only some blocks of its big launches.");
  }
  if (record.origin == Origin::emulated && !record.gpus.empty()) {
    texts.emplace_back("Kernels ran on the emulator. Only host code was timed: every other time is a prediction.");
  }
  if (record.narrowing.any()) texts.push_back(narrowing_of(record.narrowing));
  return texts;
}

std::string kernel_verdict(const Kernel& kernel) {
  if (kernel.limit) {
    constexpr double saturated = 0.7;
    const auto& [resource, fraction, reached] = *kernel.limit;
    const std::string share = fmt::format("{} of {}", format_percent(fraction), resource);
    if (reached) return "at the hardware's limit, " + share;
    return fraction < saturated ? share : "held back by using " + share;
  }
  const std::string& reason = kernel.groups.front().why_no_profile;
  return reason.empty() ? "" : "no counts: " + reason;
}

std::string sampling_of(const LaunchGroup& group) {
  if (!group.profile || (group.sampled_launches.empty() && group.profile->sampled_fraction >= 1)) return "";
  std::vector<std::string> numbers;
  numbers.reserve(group.sampled_launches.size());
  for (const std::uint64_t launch : group.sampled_launches) numbers.push_back(std::to_string(launch));
  const std::string launches =
      numbers.empty() ? "each launch" : fmt::format("launch{} {}", numbers.size() > 1 ? "es" : "", in_words(numbers));
  return fmt::format("counts from {} of the blocks of {}", format_percent(group.profile->sampled_fraction), launches);
}

}  // namespace warpgauge
