#include "cuda/samples.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <vector>

#include "base/statistics.hpp"

namespace warpgauge {
namespace {

constexpr double throttled_below = 0.9;  // of the highest clock seen
constexpr double trimmed_share = 0.1;    // at each end
constexpr Seconds resolution = 10e-9;    // an interval this narrow is tight, however short the work
constexpr std::size_t fewest_samples = 3, fewest_to_be_tight = 10;

// The 97.5% point of Student's distribution: within 1% from two degrees of freedom on.
double student_t(double freedom) { return freedom < 2 ? 12.7 : 1.96 + 2.37 / (freedom - 1); }

}  // namespace

// A median would stick to the steps of a coarse clock, and a plain mean would follow one interruption. The interval is
// Tukey and McLaughlin's, from the deviation with the trimmed values moved to the nearest kept one.
Measurement summarise(std::span<const Sample> samples, double precision) {
  if (samples.empty()) return {};
  const double fastest = std::ranges::max(samples, {}, &Sample::clock_hz).clock_hz;
  std::vector<Seconds> times;
  Summary clock, middle, winsorised;
  for (const Sample& sample : samples) {
    if (sample.clock_hz < throttled_below * fastest) continue;
    times.push_back(sample.seconds);
    clock.add(sample.clock_hz);
  }
  std::ranges::sort(times);
  const auto count = static_cast<double>(times.size());
  const auto first = static_cast<std::size_t>(trimmed_share * count), last = times.size() - 1 - first;
  for (std::size_t i = first; i <= last; ++i) middle.add(times[i]);
  for (const Seconds time : times) winsorised.add(std::clamp(time, times[first], times[last]));
  const auto kept = static_cast<double>(middle.count);
  const Seconds margin = kept < 2 ? std::numeric_limits<double>::infinity()
                                  : student_t(kept - 1) * winsorised.deviation() * std::sqrt(count) / kept;
  return {.seconds = std::max(middle.mean, 0.0),
          .margin = margin,
          .clock_hz = clock.mean,
          .samples = static_cast<int>(times.size()),
          .throttled = static_cast<int>(samples.size() - times.size()),
          .tight = times.size() >= fewest_to_be_tight && margin <= std::max(precision * middle.mean, resolution)};
}

// The interval is looked at only each time that the samples have grown by half: looking after every one would stop at
// the first lucky streak.
Measurement sample_until_tight(const std::function<Sample()>& take, const std::function<Seconds()>& now,
                               const MeasureOptions& options) {
  const Seconds deadline = now() + options.max_seconds;
  std::vector<Sample> samples;
  for (std::size_t next_look = fewest_to_be_tight;; next_look += next_look / 2) {
    bool out_of_time = false;
    while (samples.size() < next_look && !out_of_time) {
      samples.push_back(take());
      out_of_time = samples.size() >= fewest_samples && now() >= deadline;
    }
    const Measurement result = summarise(samples, options.precision);
    if (result.tight || out_of_time) return result;
  }
}

Seconds host_seconds() {
  return std::chrono::duration<Seconds>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace warpgauge
