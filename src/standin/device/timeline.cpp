#include "standin/device/timeline.hpp"

#include "model/host_costs.hpp"
#include "standin/device/device.hpp"

namespace warpgauge::standin {
namespace {

constexpr std::size_t queue_depth = 1024;

void advance_to(Nanoseconds time) { probe::advance(std::max<Nanoseconds>(time - probe::now(), 0)); }

}  // namespace

thread_local bool default_stream_is_per_thread = false;

Nanoseconds Engine::reserve(Nanoseconds earliest, Nanoseconds length) {
  if (busy_.size() >= queue_depth) advance_to(busy_.begin()->second);
  const Nanoseconds now = probe::now();
  while (!busy_.empty() && busy_.begin()->second <= now) busy_.erase(busy_.begin());

  length = std::max<Nanoseconds>(length, 1);
  Nanoseconds start = std::max(earliest, now);
  auto next = busy_.upper_bound(start);
  if (next != busy_.begin()) start = std::max(start, std::prev(next)->second);
  for (; next != busy_.end() && next->first < start + length; ++next) start = next->second;
  busy_.emplace_hint(next, start, start + length);
  return start;
}

Nanoseconds Slot::earliest() const { return std::max(issued, after + to_nanoseconds(host_costs.between_kernels)); }

events::Execution Slot::execution(Nanoseconds start, Nanoseconds length) const {
  return {start, start + length, current_call().event.correlation, 0, stream};
}

cudaStream_t Timeline::add_stream(unsigned flags, int priority) {
  return streams.add({++stream_count, flags, priority});
}

Stream& Timeline::stream(cudaStream_t handle) {
  if (handle == nullptr) handle = default_stream_is_per_thread ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamLegacy) return legacy;
  if (handle != cudaStreamPerThread) return streams[handle];
  thread_local cudaStream_t own = nullptr;
  if (!streams.contains(own)) own = add_stream(cudaStreamDefault, 0);
  return streams[own];
}

Nanoseconds Timeline::done(const Stream& stream) const {
  if (&stream == &legacy) return blocking_done;
  return stream.blocking() ? std::max(stream.done, legacy.done) : stream.done;
}

Slot Timeline::next_slot(const Stream& stream) const {
  return {probe::now() + to_nanoseconds(host_costs.launch_latency), done(stream), stream.id};
}

void Timeline::extend(Stream& stream, Nanoseconds end) {
  stream.done = std::max(stream.done, end);
  if (stream.blocking()) blocking_done = std::max(blocking_done, end);
  all_done = std::max(all_done, end);
}

void spend(Seconds time) { probe::advance(to_nanoseconds(time)); }

void wait_until(Nanoseconds time) {
  advance_to(time + to_nanoseconds(host_costs.wait_latency));
  device().flush_output();
  device().check_health();
}

}  // namespace warpgauge::standin
