#pragma once

// When the card would do things. Work is executed as soon as it is issued, which is always an order that the streams
// allow; only its times say that it is queued, overlapped or still running.

#include <map>
#include <memory>
#include <vector>

#include "standin/device/handles.hpp"

namespace warpgauge::standin {

struct Capture;

// The multiprocessors, or a copy engine.
class Engine {
 public:
  // Takes the first gap of this length from `earliest` on, and returns its start. A full queue holds the host up.
  Nanoseconds reserve(Nanoseconds earliest, Nanoseconds length);

 private:
  std::map<Nanoseconds, Nanoseconds> busy_;  // from start to end
};

// A place in a graph that is being captured: the nodes that whatever comes next depends on.
struct Frontier {
  std::shared_ptr<Capture> capture;  // null outside a capture
  std::vector<cudaGraphNode_t> nodes;
};

using Attributes = std::map<int, cudaLaunchAttributeValue>;

struct Stream {
  std::uint32_t id = 0;
  unsigned flags = 0;
  int priority = 0;
  Nanoseconds done = 0;
  Frontier frontier;
  Attributes attributes;

  bool blocking() const { return (flags & cudaStreamNonBlocking) == 0; }
};

struct Event {
  unsigned flags = 0;
  std::optional<Nanoseconds> time;
  Frontier frontier;
};

// Where a piece of work stands in its queue.
struct Slot {
  Nanoseconds issued = 0;  // when the card learns of it
  Nanoseconds after = 0;   // when what it depends on ends
  std::uint32_t stream = 0;
  bool from_graph = false;

  Nanoseconds earliest() const;
  events::Execution execution(Nanoseconds start, Nanoseconds length) const;
};

struct Timeline {
  Handles<cudaStream_t, Stream> streams;
  Handles<cudaEvent_t, Event> events;
  Engine multiprocessors, to_device, to_host;
  Stream legacy{.id = 1};
  Nanoseconds blocking_done = 0, all_done = 0;
  std::uint32_t stream_count = 1;

  cudaStream_t add_stream(unsigned flags, int priority);
  Stream& stream(cudaStream_t handle);

  // When all that the stream's next work must wait for ends, the default stream's implicit waits included.
  Nanoseconds done(const Stream& stream) const;
  Slot next_slot(const Stream& stream) const;
  void extend(Stream& stream, Nanoseconds end);
};

// Set inside the twins of the entry points that `--default-stream per-thread` calls.
extern thread_local bool default_stream_is_per_thread;

// The host is busy for this long.
void spend(Seconds time);

// The host waits for the card, and then sees what kernels have printed and whether one has failed.
void wait_until(Nanoseconds time);

}  // namespace warpgauge::standin
