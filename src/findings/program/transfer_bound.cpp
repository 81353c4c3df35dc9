#include <fmt/core.h>

#include "findings/program/rules.hpp"
#include "findings/program/transfers.hpp"

namespace warpgauge::findings {

Findings transfer_bound(const Record& record) {
  const Transfers transfers = transfers_of(record);
  const Seconds kernels = record.time[Phase::kernels];
  const Seconds exposed = std::min(transfers.seconds, record.time[Phase::copies]);
  if (kernels == 0 || exposed <= kernels) return {};
  return {{.id = "transfer-bound",
           .source = transfers.heaviest_at,
           .evidence = fmt::format("Copying {} to and from the GPU takes {}, {:.{}f} times as long as the kernels.",
                                   format_bytes(transfers.bytes), format_time(transfers.seconds),
                                   transfers.seconds / kernels, transfers.seconds < 10 * kernels ? 1 : 0),
           .fix = "Keep the data on the GPU: make the inputs there, and bring back only the final result. For one pass "
                  "over host data, the CPU may well be faster.",
           .saves_seconds = exposed}};
}

}  // namespace warpgauge::findings
