#pragma once

// Made-up records for the page to show.

#include "record/record.hpp"

namespace warpgauge::test {

// Ten seconds of a small trainer, with something in every section. Its kernel `blink` runs once, for 1 µs, at
// `blink_start`, right after a long copy on the same stream.
Record trainer_record();
inline constexpr Nanoseconds blink_start = 9'000'000'000;

// As much of everything as a record can hold.
Record largest_record();

}  // namespace warpgauge::test
