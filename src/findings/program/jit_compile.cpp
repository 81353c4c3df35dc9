#include <fmt/core.h>

#include "findings/program/rules.hpp"

namespace warpgauge::findings {

Findings jit_compile(const Record& record) {
  const Seconds compiling = record.time[Phase::jit];
  return {
      {.id = "jit-compile",
       .evidence = fmt::format("The driver spends {} compiling PTX, because the program holds no machine code for this "
                               "card. It does so again wherever its cache is cold.",
                               format_time(compiling)),
       .fix = fmt::format("Build with -arch=sm_{0}, or in CMake with -DCMAKE_CUDA_ARCHITECTURES={0}.",
                          record.gpus.front().architecture.compute_capability),
       .saves_seconds = compiling}};
}

}  // namespace warpgauge::findings
