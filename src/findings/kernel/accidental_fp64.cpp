#include <fmt/core.h>

#include "findings/kernel/rules.hpp"

namespace warpgauge::advice {

std::optional<Advice> accidental_fp64(const Subject& subject) {
  const std::vector<CostlyMath>& costly = subject.profile().costly_math;
  const auto stray = std::ranges::find(costly, MathKind::stray_double, &CostlyMath::kind);
  if (stray == costly.end()) return std::nullopt;
  Variant mended = subject.variant();
  mended.profile.counts.add(stray->excess, -1);
  const double instructions = stray->excess.fp64_instructions + stray->excess.convert64_instructions;
  return Advice{
      stray->location,
      fmt::format("Its data is float, but {} of its instructions compute in double or convert to and from it.",
                  format_percent(instructions / subject.profile().counts.warp_instructions)),
      "Write 0.5f for 0.5 and expf for exp: one double in an expression makes all of it double.",
      subject.saving(mended)};
}

}  // namespace warpgauge::advice
