#include <fmt/core.h>

#include "findings/program/rules.hpp"
#include "findings/program/transfers.hpp"

namespace warpgauge::findings {

Findings pageable_copy(const Record& record) {
  const Transfers transfers = transfers_of(record);
  if (transfers.pageable_seconds == 0) return {};
  return {
      {.id = "pageable-copy",
       .source = transfers.heaviest_pageable_at,
       .evidence = fmt::format(
           "{} move through pageable memory at {}, in {}. The same {} of buffers serve again and again.",
           format_bytes(transfers.pageable_bytes), format_rate(transfers.pageable_bytes / transfers.pageable_seconds),
           format_time(transfers.pageable_seconds),
           format_bytes(static_cast<double>(record.memory.pageable_buffer_bytes))),
       .fix = fmt::format("Allocate them once with cudaMallocHost (PyTorch: pin_memory). The saving is net of the {} "
                          "that pinning costs.",
                          format_time(transfers.pinning_seconds)),
       .saves_seconds = std::min(transfers.saved_by_pinning(), record.time[Phase::copies])}};
}

}  // namespace warpgauge::findings
