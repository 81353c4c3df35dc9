#include <fmt/core.h>

#include "findings/program/rules.hpp"

namespace warpgauge::findings {

Findings long_kernel(const Record& record) {
  Findings findings;
  for (const Kernel& kernel : record.kernels) {
    const Seconds longest = std::max(kernel.first_seconds, kernel.later_seconds.max);
    if (longest < display_watchdog) continue;
    findings.push_back({"long-kernel", kernel.name, kernel.launched_at,
                        fmt::format("One launch takes {}, {}. On a card that drives a display, a watchdog ends any "
                                    "launch after {}.",
                                    format_time(longest), time_word(record.origin), format_time(display_watchdog)),
                        "Split the work over several launches of well under a second each.", 0, true});
  }
  return findings;
}

}  // namespace warpgauge::findings
