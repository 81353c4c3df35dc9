#include <fmt/core.h>

#include "findings/program/rules.hpp"

namespace warpgauge::findings {

Findings host_bound(const Record& record) {
  const Stalls& stalls = record.pacing.host_work;
  if (stalls.count < least_repeats) return {};
  // The longest is left out: it is often set-up or a check, between a warm-up and the real work.
  const Seconds recurring = stalls.idle_seconds - stalls.longest_seconds;
  return {
      {.id = "host-bound",
       .source = stalls.heaviest_at,
       .evidence =
           fmt::format("The GPU sits idle {} times, for {} in all, while host code runs between kernels. Most of "
                       "that comes before this launch.",
                       format_count(stalls.count), format_time(stalls.idle_seconds)),
       .fix = "Move that work into a kernel, or let another thread prepare the next step while the GPU runs this one.",
       .saves_seconds = recurring}};
}

}  // namespace warpgauge::findings
