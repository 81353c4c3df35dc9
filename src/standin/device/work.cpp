#include "standin/device/work.hpp"

#include "standin/device/graph.hpp"

namespace warpgauge::standin {
namespace {

Nanoseconds perform(Nothing /*nothing*/, const Slot& slot) { return slot.after; }

// It runs on the calling thread, which first waits for its turn, so that the clocks that it reads are true.
Nanoseconds perform(const cudaHostNodeParams& host, const Slot& slot) {
  wait_until(slot.earliest());
  current_call().pause.reset();
  host.fn(host.userData);
  current_call().pause.emplace();
  return probe::now();
}

Nanoseconds perform(const ChildGraph& child, const Slot& slot) { return perform(graphs()[child.graph], slot); }

Nanoseconds perform(const RecordEvent& record, const Slot& slot) {
  Event& event = device().timeline.events[record.event];
  event.frontier = {};
  return event.time.emplace(slot.earliest());
}

Nanoseconds perform(const WaitForEvent& wait, const Slot& slot) {
  return std::max(slot.after, device().timeline.events[wait.event].time.value_or(0));
}

Nanoseconds perform(const Allocate& allocate, const Slot& slot) {
  device().memory.charge(at(device().memory.starting_at(allocate.parameters.dptr)));
  return slot.after;
}

Nanoseconds perform(const Release& release, const Slot& slot) {
  device().memory.release(at(device().memory.starting_at(release.pointer)));
  return slot.after;
}

}  // namespace

Allocate make_allocate(std::size_t bytes) {
  require(bytes > 0);
  const Address address = device().memory.allocate(MemoryKind::device, bytes, Owner::graph, graph_pool).address;
  return {{.bytesize = bytes, .dptr = pointer_to(address)}};
}

Nanoseconds perform_any(const Work& work, const Slot& slot) {
  if (const auto& failed = device().pending) return std::max(slot.after, failed->time);  // The card does no more.
  return std::visit([&](const auto& kind) { return perform(kind, slot); }, work);
}

void submit(cudaStream_t handle, Work work) {
  Timeline& timeline = device().timeline;
  Stream& stream = timeline.stream(handle);
  if (capturing(stream.frontier)) return capture(stream, std::move(work));
  if (&stream == &timeline.legacy) refuse_implicit_wait_for_capture();
  timeline.extend(stream, perform_any(work, timeline.next_slot(stream)));
}

void synchronize(cudaStream_t handle) {
  Timeline& timeline = device().timeline;
  const Stream& stream = timeline.stream(handle);
  refuse_if_capturing(stream.frontier, cudaErrorStreamCaptureUnsupported);
  wait_until(timeline.done(stream));
}

}  // namespace warpgauge::standin
