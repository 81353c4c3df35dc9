#include <fmt/core.h>

#include "findings/program/rules.hpp"
#include "findings/program/transfers.hpp"

namespace warpgauge::findings {

// Overlap needs pinned memory, so this is what it saves beyond pinning, less any loss that pinning alone would bring.
Findings no_overlap(const Record& record) {
  constexpr double least_mean_bytes = 256e3;  // smaller copies are mostly latency, which chunks would multiply
  constexpr double chunks = 8;                // the first one's copy and the last one's kernel stay exposed
  const Transfers transfers = transfers_of(record);
  if (transfers.count == 0 || transfers.bytes < least_mean_bytes * static_cast<double>(transfers.count)) return {};
  const Seconds kernels = record.time[Phase::kernels], overlapped = record.time.overlapped_seconds;
  const Seconds could_overlap = std::min(transfers.pinned_seconds, kernels) * (1 - 1 / chunks);
  if (overlapped > could_overlap / 2) return {};
  return {{.id = "no-overlap",
           .source = transfers.heaviest_at,
           .evidence = fmt::format("Copies ({}) and kernels ({}) take turns, and {} at the same time.",
                                   format_time(transfers.seconds), format_time(kernels),
                                   overlapped == 0 ? "never run" : "run only " + format_time(overlapped)),
           .fix = "Split the data into chunks, and send them down two or three streams with cudaMemcpyAsync from "
                  "pinned memory.",
           .saves_seconds = could_overlap - overlapped + std::min(transfers.saved_by_pinning(), 0.0)}};
}

}  // namespace warpgauge::findings
