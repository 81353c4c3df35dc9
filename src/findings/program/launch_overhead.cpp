#include <fmt/core.h>

#include "findings/program/rules.hpp"
#include "model/host_costs.hpp"

namespace warpgauge::findings {

Findings launch_overhead(const Record& record) {
  constexpr std::uint64_t least_launches = 20;
  constexpr double longest_kernel_in_gaps = 3;  // a longer kernel would hide its launches if nothing waited for it
  const Seconds tracing = record.origin == Origin::measured ? host_costs.tracing_a_call : 0;
  Findings findings;
  for (const Kernel& kernel : record.kernels) {
    std::uint64_t starved = 0;
    Seconds idle = 0;
    for (const LaunchGroup& group : kernel.groups) {
      starved += group.starved_launches;
      idle += group.starved_seconds;
    }
    const auto count = static_cast<double>(starved);
    if (starved < least_launches || kernel.seconds > longest_kernel_in_gaps * idle / count) continue;
    // One launch for all would lose the gaps, and what each kernel takes just to start and end.
    const Seconds saving =
        std::max(idle - count * tracing, 0.0) + count * std::min(kernel.seconds, host_costs.empty_kernel);
    findings.push_back(
        {"launch-overhead", kernel.name, kernel.launched_at,
         fmt::format("It is launched {} times and runs for {} each time. The GPU waits {} for each of {} launches.",
                     format_count(kernel.launches), format_time(kernel.seconds), format_time(idle / count),
                     starved == kernel.launches - 1 || starved == kernel.launches ? "these" : format_count(starved)),
         kernel.library ? "Capture the loop in a CUDA graph, fuse the operations, or use larger batches."
                        : "Do all the work in one launch with a larger grid, or capture the loop in a CUDA graph.",
         saving});
  }
  return findings;
}

}  // namespace warpgauge::findings
