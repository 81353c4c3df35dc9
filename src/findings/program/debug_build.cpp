#include <fmt/core.h>

#include "findings/program/rules.hpp"

namespace warpgauge::findings {

Findings debug_build(const Record& record) {
  // Only a rebuild tells what -G costs. docs/findings.md has the measurement behind this figure.
  constexpr double typical_slowdown = 4.6;
  std::uint64_t kernels = 0;
  Seconds time = 0;
  for (const Kernel& kernel : record.kernels) {
    kernels += kernel.debug_build ? 1 : 0;
    time += kernel.debug_build ? kernel.total_seconds() : 0;
  }
  if (kernels == 0) return {};
  return {{.id = "debug-build",
           .evidence = fmt::format(
               "{}, with {}, {} built with -G, which turns optimisation off. That typically makes a "
               "kernel {:.0f} times slower.",
               count_of(kernels, "kernel"), format_time(time), kernels == 1 ? "was" : "were", typical_slowdown),
           .fix = "Build without -G before you judge any time. -lineinfo keeps the source lines, and costs nothing.",
           .saves_seconds = time * (1 - 1 / typical_slowdown)}};
}

}  // namespace warpgauge::findings
