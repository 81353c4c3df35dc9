#include <fmt/core.h>

#include "findings/kernel/rules.hpp"

namespace warpgauge::advice {

std::optional<Advice> bank_conflicts(const Subject& subject) {
  const auto [location, line] = subject.worst_line([](const Counts& counts) { return counts.bank_conflicts; });
  if (!(line.bank_conflicts > 0)) return std::nullopt;
  Variant mended = subject.variant();
  Counts& counts = mended.profile.counts;
  counts.shared_passes -= counts.bank_conflicts;
  counts.bank_conflicts = 0;
  return Advice{
      location,
      fmt::format("Its lanes meet in the same banks of shared memory: an access takes {} passes where {} would do.",
                  format_mean(line.shared_passes / line.shared_requests),
                  format_mean((line.shared_passes - line.bank_conflicts) / line.shared_requests)),
      "Pad each row by one element, or index so that neighbouring threads use neighbouring words.",
      subject.saving(mended)};
}

}  // namespace warpgauge::advice
