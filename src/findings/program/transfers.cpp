#include "findings/program/transfers.hpp"

#include "model/host_costs.hpp"

namespace warpgauge::findings {

Transfers transfers_of(const Record& record) {
  Transfers transfers;
  for (const CopyGroup& copies : record.copies) {
    if (!copies.crosses_bus() || copies.count == 0) continue;
    const auto count = static_cast<double>(copies.count), bytes = static_cast<double>(copies.bytes);
    if (transfers.count == 0) transfers.heaviest_at = copies.heaviest_at;
    transfers.count += copies.count;
    transfers.bytes += bytes;
    transfers.seconds += copies.seconds;
    if (copies.memory != MemoryKind::pageable) {
      transfers.pinned_seconds += copies.seconds;
      continue;
    }
    if (transfers.pageable_bytes == 0) transfers.heaviest_pageable_at = copies.heaviest_at;
    transfers.pageable_bytes += bytes;
    transfers.pageable_seconds += copies.seconds;
    const Seconds pinned =
        count * copy_seconds(record.gpus.front(), copies.direction, MemoryKind::pinned, bytes / count);
    transfers.pinned_seconds += std::min(pinned, copies.seconds);
  }
  if (const auto bytes = static_cast<double>(record.memory.pageable_buffer_bytes); bytes > 0) {
    transfers.pinning_seconds =
        allocation_seconds(MemoryKind::pinned, bytes) + release_seconds(MemoryKind::pinned, bytes);
  }
  return transfers;
}

}  // namespace warpgauge::findings
