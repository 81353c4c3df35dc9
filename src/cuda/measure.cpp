#include "warpgauge/measure.hpp"

#include <cmath>

#include "base/error.hpp"
#include "cuda/stopwatch.hpp"

namespace warpgauge {
namespace {

void check_option(const char* name, double value) {
  if (!std::isfinite(value) || value < 0)
    throw Error("measure: {} is {}; it must be finite, and 0 or more", name, value);
}

}  // namespace

Measurement measure(const std::function<void(Stream)>& enqueue, const MeasureOptions& options) {
  check_option("precision", options.precision);
  check_option("warm_up_seconds", options.warm_up_seconds);
  check_option("max_seconds", options.max_seconds);
  cuda::Stopwatch stopwatch(enqueue, options.cache);
  const Seconds warm = host_seconds() + options.warm_up_seconds;
  do stopwatch.run_once();
  while (host_seconds() < warm);
  Measurement result = sample_until_tight([&] { return stopwatch.take(); }, host_seconds, options);
  result.includes_host = !stopwatch.gated();
  return result;
}

}  // namespace warpgauge
