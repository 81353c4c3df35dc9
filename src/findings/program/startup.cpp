#include <fmt/core.h>

#include "findings/program/rules.hpp"

namespace warpgauge::findings {

Findings startup(const Record& record) {
  const Seconds creation = record.time[Phase::startup];
  return {{.id = "startup",
           .evidence = fmt::format(
               "The first CUDA call spends {} creating the context. All that CUDA does afterwards takes {}.",
               format_time(creation), format_time(record.time.in_cuda_after_startup())),
           .fix = "Call cudaFree(0) before you start a timer. Give one process many inputs, so that it pays this once.",
           .saves_seconds = creation}};
}

}  // namespace warpgauge::findings
