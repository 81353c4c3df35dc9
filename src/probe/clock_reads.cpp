// The C library's ways to read a clock, replaced.

#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

#include "probe/clocks.hpp"
#include "probe/modules.hpp"

namespace warpgauge::probe {
namespace {

constexpr Nanoseconds microsecond = 1000;

void note_read() {
  ThreadState& thread = this_thread();
  if (thread.busy || thread.pauses != 0) return;
  const Nanoseconds program_time = real_now() - wall_lag(), previous = std::exchange(thread.last_read, program_time);
  if (!std::exchange(thread.called_since_read, false)) return;
  constexpr std::uint64_t always_located = 16;
  static std::atomic<std::uint64_t> suspects = 0;
  events::ClockRead read{now(), previous != 0 ? program_time - previous : 0, thread_id()};
  if (std::exchange(thread.launch_pending, false) && previous != 0) read.site = call_site(suspects++ < always_located);
  send(read);
}

int read_clock(const void* caller, clockid_t clock, timespec* time) {
  const Owner owner = owner_of(caller);
  if (owner >= Owner::driver) return real_clock_gettime(clock, time);
  const int status = program_clock_gettime(clock, time);
  if (owner == Owner::program) note_read();
  return status;
}

Nanoseconds read_clock(const void* caller, clockid_t clock) {
  timespec time{};
  read_clock(caller, clock, &time);
  return from_timespec(time);
}

timeval to_timeval(Nanoseconds time) { return {time / second, time % second / microsecond}; }

}  // namespace

PROBE_EXPORT int clock_gettime(clockid_t clock, timespec* time) noexcept {
  return read_clock(__builtin_return_address(0), clock, time);
}

PROBE_EXPORT int timespec_get(timespec* time, int base) noexcept {
  return base == TIME_UTC && read_clock(__builtin_return_address(0), CLOCK_REALTIME, time) == 0 ? base : 0;
}

PROBE_EXPORT int gettimeofday(timeval* time, void* zone) noexcept {
  timeval* volatile wanted = time;  // declared never null, yet the system call allows it
  if (zone != nullptr) *static_cast<struct timezone*>(zone) = {};
  if (wanted != nullptr) *wanted = to_timeval(read_clock(__builtin_return_address(0), CLOCK_REALTIME));
  return 0;
}

PROBE_EXPORT clock_t clock() noexcept {
  return read_clock(__builtin_return_address(0), CLOCK_PROCESS_CPUTIME_ID) / (second / CLOCKS_PER_SEC);
}

// Whole seconds time nothing short, and mostly seed generators, so this reading is no event.
PROBE_EXPORT time_t time(time_t* result) noexcept {
  timespec now{};
  program_clock_gettime(CLOCK_REALTIME, &now);
  if (result != nullptr) *result = now.tv_sec;
  return now.tv_sec;
}

PROBE_EXPORT int getrusage(int who, rusage* usage) noexcept {
  static auto* const real = next_definition<int(int, rusage*)>("getrusage");
  const int status = real(who, usage);
  if (status == 0 && who == RUSAGE_SELF && owner_of(__builtin_return_address(0)) < Owner::driver) {
    const Nanoseconds used = usage->ru_utime.tv_sec * second + usage->ru_utime.tv_usec * microsecond;
    usage->ru_utime = to_timeval(std::max<Nanoseconds>(used - cpu_lag(), 0));
  }
  return status;
}

PROBE_EXPORT clock_t times(tms* usage) noexcept {
  static auto* const real = next_definition<clock_t(tms*)>("times");
  const Nanoseconds tick = second / sysconf(_SC_CLK_TCK);
  const clock_t elapsed = real(usage);
  if (usage != nullptr) usage->tms_utime = std::max<clock_t>(usage->tms_utime - cpu_lag() / tick, 0);
  return elapsed - wall_lag() / tick;
}

}  // namespace warpgauge::probe
