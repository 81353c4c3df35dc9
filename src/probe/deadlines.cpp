// A deadline that the program computed from its own clocks must be moved to the real ones, or it would pass too soon.

#include <pthread.h>
#include <semaphore.h>

#include "probe/clocks.hpp"
#include "probe/modules.hpp"

namespace warpgauge::probe {
namespace {

timespec real_deadline(const void* caller, const timespec& deadline) {
  constexpr time_t never = time_t{1} << 33;  // from here on, nanoseconds would overflow
  const bool valid =
      deadline.tv_sec >= 0 && deadline.tv_sec < never && deadline.tv_nsec >= 0 && deadline.tv_nsec < second;
  if (!valid || owner_of(caller) >= Owner::driver) return deadline;
  return to_timespec(std::max<Nanoseconds>(from_timespec(deadline) + wall_lag(), 0));
}

}  // namespace

// The deadline is the last parameter of each.
#define WITH_REAL_DEADLINE(function, ...)                                       \
  static auto* const real = next_definition<decltype(::function)>(#function);   \
  const timespec moved = real_deadline(__builtin_return_address(0), *deadline); \
  return real(__VA_ARGS__, &moved)

PROBE_EXPORT int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex, const timespec* deadline) {
  WITH_REAL_DEADLINE(pthread_cond_timedwait, condition, mutex);
}

PROBE_EXPORT int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                                        const timespec* deadline) {
  WITH_REAL_DEADLINE(pthread_cond_clockwait, condition, mutex, clock);
}

PROBE_EXPORT int pthread_mutex_timedlock(pthread_mutex_t* mutex, const timespec* deadline) noexcept {
  WITH_REAL_DEADLINE(pthread_mutex_timedlock, mutex);
}

PROBE_EXPORT int pthread_mutex_clocklock(pthread_mutex_t* mutex, clockid_t clock, const timespec* deadline) noexcept {
  WITH_REAL_DEADLINE(pthread_mutex_clocklock, mutex, clock);
}

PROBE_EXPORT int sem_timedwait(sem_t* semaphore, const timespec* deadline) {
  WITH_REAL_DEADLINE(sem_timedwait, semaphore);
}

PROBE_EXPORT int sem_clockwait(sem_t* semaphore, clockid_t clock, const timespec* deadline) {
  WITH_REAL_DEADLINE(sem_clockwait, semaphore, clock);
}

PROBE_EXPORT int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* left) {
  static auto* const real = next_definition<decltype(::clock_nanosleep)>("clock_nanosleep");
  if ((flags & TIMER_ABSTIME) == 0) return real(clock, flags, time, left);
  const timespec moved = real_deadline(__builtin_return_address(0), *time);
  return real(clock, flags, &moved, left);
}

}  // namespace warpgauge::probe
