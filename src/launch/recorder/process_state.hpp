#pragma once

// What the recorder remembers about one traced process.

#include <unordered_map>
#include <utility>

#include "events/events.hpp"
#include "launch/recorder/sites.hpp"

namespace warpgauge::recorder {

// Equal texts have equal addresses, across processes too.
using Name = const std::string*;

struct RangeNode;

// What a thread did between one launch and the next.
struct SinceLaunch {
  Name wait = nullptr, reallocation = nullptr;  // the last call that blocked, and the last that allocated anew
  const Site* wait_site = nullptr;
  const Site* reallocation_site = nullptr;
  bool timed = false;  // it read a clock or an event's time after waiting, so the wait had a use
};

// A clock reading that followed a launch with no wait in between.
struct PendingRead {
  Nanoseconds time = 0, interval = 0;
  const Site* site = nullptr;
  Nanoseconds counted_until = 0;  // one graph launch has many kernels
};

// The call that issued a kernel or a copy.
struct Issuer {
  Nanoseconds start = 0, end = 0;
  Name call = nullptr;
  const Site* site = nullptr;
  RangeNode* range = nullptr;
  std::uint64_t host_address = 0;
  bool awaits_kernel = false;
  SinceLaunch before;
  PendingRead read;
};

struct OpenRange {
  RangeNode* node;
  Nanoseconds start;
  std::uint32_t thread;
  std::uint64_t id;
  Nanoseconds paused;  // before it opened; once closed, while it was open
};

struct ThreadState {
  SinceLaunch since_launch;
  std::uint32_t last_launch = 0;  // its correlation
  int calls_since_read = 0;
  bool only_waited_since_read = false;
};

class ProcessState {
 public:
  explicit ProcessState(int process_id) : id(process_id) {}

  Issuer& add_issuer(std::uint32_t correlation) {
    constexpr std::size_t generation = 100'000;  // more than the events that wait to be sorted, and any launch queue
    if (recent_.size() == generation) older_ = std::exchange(recent_, {});
    return recent_[correlation] = {};
  }

  Issuer* issuer(std::uint32_t correlation) {
    for (auto* issuers : {&recent_, &older_}) {
      if (const auto found = issuers->find(correlation); found != issuers->end()) return &found->second;
    }
    return nullptr;
  }

  const int id;
  std::unordered_map<events::TextId, Name> texts;
  std::unordered_map<events::SiteId, const Site*> sites;
  std::unordered_map<std::uint32_t, ThreadState> threads;
  std::unordered_map<std::uint32_t, std::size_t> devices;  // from its own numbering to the recorder's
  std::vector<OpenRange> ranges;

  bool attached = false, uses_managed_memory = false, has_released = false, kernel_failed = false;
  std::optional<Nanoseconds> detached_at;
  Name last_kernel = nullptr;
  std::int64_t untimed_launches = 0;

 private:
  std::unordered_map<std::uint32_t, Issuer> recent_, older_;
};

}  // namespace warpgauge::recorder
