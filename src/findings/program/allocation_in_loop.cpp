#include <fmt/core.h>

#include "findings/program/rules.hpp"

namespace warpgauge::findings {

Findings allocation_in_loop(const Record& record) {
  const Stalls& stalls = record.pacing.reallocations;
  if (stalls.count < least_repeats) return {};
  return {
      {.id = "allocation-in-loop",
       .source = stalls.heaviest_at,
       .evidence = fmt::format("Memory is freed and allocated again with {} between kernels, {} times. That leaves the "
                               "GPU idle for {}.",
                               stalls.call, format_count(stalls.count), format_time(stalls.idle_seconds)),
       .fix = "Allocate once, before the loop, at the largest size. Where sizes are unknown, cudaMallocAsync keeps a "
              "pool.",
       .saves_seconds = stalls.idle_seconds}};
}

}  // namespace warpgauge::findings
