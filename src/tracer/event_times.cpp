#include "tracer/event_times.hpp"

#include <mutex>
#include <unordered_map>

#include "tracer/own_work.hpp"

namespace warpgauge::tracer {
namespace {

// A pause starts only once the GPU is idle, so it lies between two events exactly when it lies between the calls that
// recorded them.
struct Events {
  std::mutex mutex;
  std::unordered_map<CUevent, Nanoseconds> hidden_before;
};

struct ElapsedTimeParameters {
  float* milliseconds;
  CUevent start, end;
};

}  // namespace

void event_recorded(const Arguments& arguments, OpenCall& /*open*/) {
  auto& events = lasting<Events>();
  const std::lock_guard guard(events.mutex);
  events.hidden_before[arguments.as<CUevent>()] = HiddenWork::so_far();
}

void event_destroyed(const Arguments& arguments, OpenCall& /*open*/) {
  auto& events = lasting<Events>();
  const std::lock_guard guard(events.mutex);
  events.hidden_before.erase(arguments.as<CUevent>());
}

void correct_elapsed_time(const Arguments& arguments, OpenCall& /*open*/) {
  if (arguments.status() != CUDA_SUCCESS) return;
  const auto& given = arguments.as<ElapsedTimeParameters>();
  auto& events = lasting<Events>();
  const std::lock_guard guard(events.mutex);
  const auto start = events.hidden_before.find(given.start), end = events.hidden_before.find(given.end);
  if (start == events.hidden_before.end() || end == events.hidden_before.end() || end->second <= start->second) return;
  const double hidden_milliseconds = 1e3 * to_seconds(end->second - start->second);
  *given.milliseconds = static_cast<float>(std::max(*given.milliseconds - hidden_milliseconds, 0.0));
}

}  // namespace warpgauge::tracer
