#include <fmt/core.h>

#include "findings/program/rules.hpp"
#include "record/names.hpp"

namespace warpgauge::findings {

Findings unsynchronized_timing(const Record& record) {
  Findings findings;
  for (const EarlyClockRead& read : record.early_clock_reads) {
    findings.push_back(
        {.id = "unsynchronized-timing",
         .source = read.location,
         .evidence =
             fmt::format("The clock is read{} while {} is still running. The program sees {}, where the work takes {}.",
                         read.count > 1 ? fmt::format(" {} times", format_count(read.count)) : "",
                         short_name(read.kernel, 40), format_time(read.read_seconds), format_time(read.true_seconds)),
         .fix = read.location.file.ends_with(".py")
                    ? "Wait for the GPU before reading the clock, as with torch.cuda.synchronize()."
                    : "Call cudaDeviceSynchronize() before reading the clock, or time with CUDA events.",
         .fault = true});
  }
  return findings;
}

}  // namespace warpgauge::findings
