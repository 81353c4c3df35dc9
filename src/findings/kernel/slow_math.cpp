#include <fmt/core.h>

#include "findings/kernel/rules.hpp"

namespace warpgauge::advice {
namespace {

struct Wording {
  MathKind kind;
  const char* what;
  const char* fix;
  double least_share = 0;  // of the time that must be saved, where the fix gives up accuracy
};

constexpr std::array wordings = {
    Wording{MathKind::large_angle, "Reducing very large arguments of sin, cos or tan",
            "Keep the argument small: reduce it in double first, or use sinpif and cospif."},
    Wording{MathKind::power, "The general pow function",
            "Multiply for small whole powers, and use sqrtf, cbrtf or exp2f(y * log2f(x)) for others."},
    Wording{MathKind::integer_division, "Integer division or remainder by a variable",
            "Make the divisor a constant or a power of two, or carry the quotient along instead of dividing."},
    Wording{MathKind::division, "Exact division or square root",
            "Multiply by a reciprocal worked out once, or use __fdividef and rsqrtf if 2 ulp of error will do.", 0.3},
    Wording{MathKind::accurate_function, "Fully accurate exp, log, sin or cos",
            "Use __expf, __logf, __sinf and __cosf, or --use_fast_math, if their larger error will do.", 0.6},
};

const CostlyMath* find(const KernelProfile& profile, MathKind kind) {
  const auto found = std::ranges::find(profile.costly_math, kind, &CostlyMath::kind);
  return found == profile.costly_math.end() ? nullptr : &*found;
}

}  // namespace

std::optional<Advice> slow_math(const Subject& subject) {
  std::optional<Advice> best;
  for (const Wording& wording : wordings) {
    const CostlyMath* math = find(subject.profile(), wording.kind);
    if (math == nullptr) continue;
    Variant mended = subject.variant();
    mended.profile.counts.add(math->excess, -1);
    const Seconds saves = subject.saving(mended);
    if (saves < wording.least_share * subject.group.total_seconds()) continue;
    if (best && best->saves >= saves) continue;
    const double share = math->excess.warp_instructions / subject.profile().counts.warp_instructions;
    best = Advice{math->location, fmt::format("{} takes {} of its instructions.", wording.what, format_percent(share)),
                  wording.fix, saves};
  }
  return best;
}

}  // namespace warpgauge::advice
