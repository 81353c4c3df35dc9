#pragma once

// The library that is preloaded into the program. It owns the process's event log and the program's clocks; the tracer
// and the stand-in link to it. Nothing here throws, and outside `warpgauge run` events go nowhere.

#include <string_view>

#include "events/events.hpp"

#pragma GCC visibility push(default)
namespace warpgauge::probe {

// ---- The log

void append(events::Type type, const void* event, std::size_t size, std::string_view text);

template <class Event>
void send(const Event& event, std::string_view text = {}) {
  append(Event::type, &event, sizeof event, text);
}

// Fills in the thread, and makes the thread's next clock reading an event.
void send_call(events::Call call);

// The same text always has the same id.
events::TextId intern(std::string_view text);

// Where the program called from. Walking the stack takes microseconds, so this gives 0 once it has used its share of
// the run's time, unless the site is `needed`.
events::SiteId call_site(bool needed = false);

// Whether the address lies in cuBLAS, PyTorch or the like.
bool in_library(const void* address);

std::uint32_t thread_id();

// Work that the parent shows as a progress bar, in any unit. A total of 0 ends it.
void show_progress(std::string_view what, std::uint64_t done, std::uint64_t total);

// The user pressed Ctrl-C, so long work should end.
bool interrupted();

// Called once before the process ends through exit or _exit. The second may come from a signal handler, so `finish`
// must not wait for a lock.
void before_exit(void (*finish)());

// ---- The clocks

Nanoseconds real_now();

// The time to put in events: real time on a GPU, and the program's time under emulation.
Nanoseconds now();

// While one of these lives, the program's wall and CPU clocks stand still. They nest, across threads too.
class Pause {
 public:
  Pause();
  Pause(const Pause&) = delete;
  Pause& operator=(const Pause&) = delete;
  ~Pause();
};

// Moves the program's clocks forward, as if this thread had spent that long waiting for a GPU.
void advance(Nanoseconds time);

}  // namespace warpgauge::probe
#pragma GCC visibility pop
