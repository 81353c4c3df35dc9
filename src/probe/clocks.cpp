#include "probe/clocks.hpp"

#include <pthread.h>

#include <mutex>

namespace warpgauge::probe {
namespace {

// One real clock as the program sees it.
struct View {
  std::atomic<Nanoseconds> lag = 0;
  std::atomic<Nanoseconds> paused_since = 0;

  Nanoseconds lag_at(Nanoseconds real) const {
    const Nanoseconds since = paused_since;
    return lag + (since != 0 && real > since ? real - since : 0);
  }
};

SpinLock lock;                           // taken to change the views
std::atomic<std::uint32_t> version = 0;  // odd while they change, so that readers need no lock
View wall, cpu;
int pauses = 0;

Nanoseconds real_time(clockid_t clock) {
  timespec time{};
  real_clock_gettime(clock, &time);
  return from_timespec(time);
}

template <class Change>
void change_views(Change change) {
  const std::lock_guard guard(lock);
  ++version;
  change();
  ++version;
  if (events::LogHeader* header = log_header()) {
    header->clock_lag = wall.lag.load();
    header->paused_since = wall.paused_since.load();
  }
}

template <class Read>
Nanoseconds read_views(Read read) {
  for (;;) {
    const std::uint32_t before = version;
    const Nanoseconds value = read();
    if (this_thread().busy || (before % 2 == 0 && version == before)) return value;
  }
}

Nanoseconds program_time(const View& view, clockid_t clock) {
  return read_views([&] {
    const Nanoseconds real = real_time(clock);
    return real - view.lag_at(real);
  });
}

// A child's CPU clocks start from zero, and only the thread that forked lives on in it.
void reset_in_child() {
  ThreadState& thread = this_thread();
  cpu.lag = thread.cpu_lag = 0;
  pauses = thread.pauses;
  if (pauses == 0) {
    wall.lag = wall.lag_at(real_now());
    wall.paused_since = cpu.paused_since = 0;
  }
  version = 0;
  lock.unlock();
}

[[maybe_unused]] const int fork_handler = pthread_atfork(nullptr, nullptr, reset_in_child);

}  // namespace

int real_clock_gettime(clockid_t clock, timespec* time) {
  static std::atomic<decltype(&clock_gettime)> real = nullptr;  // no guard: a signal handler may come here too
  if (real == nullptr) real = next_definition<decltype(clock_gettime)>("clock_gettime");
  return real.load()(clock, time);
}

int program_clock_gettime(clockid_t clock, timespec* time) {
  if (version == 0 && wall.lag == 0) return real_clock_gettime(clock, time);
  switch (clock) {
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_COARSE: *time = to_timespec(program_time(wall, CLOCK_MONOTONIC)); return 0;
    case CLOCK_PROCESS_CPUTIME_ID: *time = to_timespec(program_time(cpu, clock)); return 0;
    case CLOCK_THREAD_CPUTIME_ID: *time = to_timespec(real_time(clock) - this_thread().cpu_lag); return 0;
    case CLOCK_REALTIME_COARSE: return program_clock_gettime(CLOCK_REALTIME, time);
    case CLOCK_REALTIME:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_BOOTTIME:
    case CLOCK_TAI:
      *time = to_timespec(read_views([&] { return real_time(clock) - wall.lag_at(real_now()); }));
      return 0;
    default: return real_clock_gettime(clock, time);
  }
}

Nanoseconds real_now() { return real_time(CLOCK_MONOTONIC); }

Nanoseconds now() { return emulating() ? program_time(wall, CLOCK_MONOTONIC) : real_now(); }

Nanoseconds wall_lag() {
  return read_views([] { return wall.lag_at(real_now()); });
}

Nanoseconds cpu_lag() {
  return read_views([] { return cpu.lag_at(real_time(CLOCK_PROCESS_CPUTIME_ID)); });
}

// The wall clock stops first and starts last, so that reading the slower CPU clocks is hidden too.
Pause::Pause() {
  change_views([] {
    if (pauses++ != 0) return;
    wall.paused_since = real_now();
    cpu.paused_since = real_time(CLOCK_PROCESS_CPUTIME_ID);
  });
  if (ThreadState& thread = this_thread(); thread.pauses++ == 0)
    thread.cpu_at_pause = real_time(CLOCK_THREAD_CPUTIME_ID);
}

Pause::~Pause() {
  if (ThreadState& thread = this_thread(); --thread.pauses == 0) {
    thread.cpu_lag += real_time(CLOCK_THREAD_CPUTIME_ID) - thread.cpu_at_pause;
  }
  change_views([] {
    if (--pauses != 0) return;
    cpu.lag = cpu.lag_at(real_time(CLOCK_PROCESS_CPUTIME_ID));
    wall.lag = wall.lag_at(real_now());
    wall.paused_since = cpu.paused_since = 0;
  });
}

// A thread that waits for a GPU spins, so its CPU time runs as well.
void advance(Nanoseconds time) {
  this_thread().cpu_lag -= time;
  change_views([&] {
    wall.lag -= time;
    cpu.lag -= time;
  });
}

}  // namespace warpgauge::probe
