#pragma once

#include "record/record.hpp"

namespace warpgauge::findings {

// The copies between host and device, as they are and as they would be from pinned memory.
struct Transfers {
  std::uint64_t count = 0;
  double bytes = 0, pageable_bytes = 0;
  Seconds seconds = 0, pageable_seconds = 0;
  Seconds pinned_seconds = 0;   // all of them, with the pageable ones pinned
  Seconds pinning_seconds = 0;  // what that would cost, once
  Location heaviest_at, heaviest_pageable_at;

  Seconds saved_by_pinning() const { return seconds - pinned_seconds - pinning_seconds; }
};

Transfers transfers_of(const Record& record);

}  // namespace warpgauge::findings
