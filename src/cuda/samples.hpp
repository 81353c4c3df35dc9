#pragma once

// The timer's statistics, which know nothing of a GPU.

#include <span>

#include "base/units.hpp"
#include "warpgauge/measure.hpp"

namespace warpgauge {

struct Sample {
  Seconds seconds = 0;
  double clock_hz = 0;
};

// Drops the throttled samples, and gives the trimmed mean of the rest with its interval.
Measurement summarise(std::span<const Sample> samples, double precision);

// Takes samples until their interval is tight or `now` has advanced by the time allowed.
Measurement sample_until_tight(const std::function<Sample()>& take, const std::function<Seconds()>& now,
                               const MeasureOptions& options);

// The host's steady clock.
Seconds host_seconds();

}  // namespace warpgauge
