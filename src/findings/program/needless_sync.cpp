#include <fmt/core.h>

#include "findings/program/rules.hpp"

namespace warpgauge::findings {
namespace {

// Without the waits, the host's work would run beside the GPU's, and only the longer of the two would show.
Seconds saving_of(const Stalls& stalls) {
  return stalls.busy_seconds + stalls.idle_seconds - std::max(stalls.busy_seconds, stalls.host_seconds);
}

}  // namespace

Findings needless_sync(const Record& record) {
  Findings findings;
  const auto add = [&](const Stalls& stalls, const char* use, const char* fix) {
    if (stalls.count < least_repeats) return;
    findings.push_back({.id = "needless-sync",
                        .source = stalls.heaviest_at,
                        .evidence = fmt::format(
                            "{} times the host waits in {}, {}, and launches again. That leaves the GPU idle for {}.",
                            format_count(stalls.count), stalls.call, use, format_time(stalls.idle_seconds)),
                        .fix = fix,
                        .saves_seconds = saving_of(stalls)});
  };
  add(record.pacing.bare_waits, "copies nothing back",
      "Remove the wait: launches in one stream already run in order. Wait once, where the host needs a result.");
  add(record.pacing.readbacks, "reads back a few bytes",
      "Keep that value on the GPU, and read it once at the end or every so many steps (PyTorch: .item(), print).");
  return findings;
}

}  // namespace warpgauge::findings
