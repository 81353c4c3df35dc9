#pragma once

// What the probe's files share. A clock can be read from a signal handler or from inside malloc, so nothing on that
// path allocates, and a thread that is already inside the probe passes straight through.

#include <dlfcn.h>
#include <sched.h>

#include <atomic>
#include <utility>

#include "events/log.hpp"
#include "probe/probe.hpp"

#define PROBE_EXPORT extern "C" __attribute__((visibility("default")))

namespace warpgauge::probe {

struct ThreadState {
  std::uint32_t id;
  bool busy;               // holds one of the probe's locks
  bool called_since_read;  // into CUDA, since the program last read a clock
  bool launch_pending;     // launched since the last reading, and not waited for
  Nanoseconds last_read;   // in the program's time
  int pauses;
  Nanoseconds cpu_lag;  // of the thread's own CPU clock
  Nanoseconds cpu_at_pause;
};

ThreadState& this_thread();

// For sections of a few instructions. Unlike a mutex it can be reset after a fork.
class SpinLock {
 public:
  void lock() {
    this_thread().busy = true;
    while (held_.exchange(true, std::memory_order_acquire)) sched_yield();
  }
  void unlock() {
    held_.store(false, std::memory_order_release);
    this_thread().busy = false;
  }

 private:
  std::atomic<bool> held_ = false;
};

// The function that `name` would be without the probe.
template <class Function>
Function* next_definition(const char* name) {
  // Before glibc 2.36, dlsym gives the obsolete twin of this one function.
  void* current = std::string_view(name) == "pthread_cond_timedwait" ? dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2") : nullptr;
  return reinterpret_cast<Function*>(current != nullptr ? current : dlsym(RTLD_NEXT, name));
}

bool emulating();

// The header of the process's log, if it has opened one.
events::LogHeader* log_header();

events::TextId new_text_id();

}  // namespace warpgauge::probe
