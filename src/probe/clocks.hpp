#pragma once

#include <ctime>

#include "probe/state.hpp"

namespace warpgauge::probe {

inline constexpr Nanoseconds second = 1'000'000'000;

inline Nanoseconds from_timespec(const timespec& time) { return time.tv_sec * second + time.tv_nsec; }
inline timespec to_timespec(Nanoseconds time) { return {time / second, time % second}; }

int real_clock_gettime(clockid_t clock, timespec* time);

// The same with warpgauge's pauses taken out and emulated waits put in.
int program_clock_gettime(clockid_t clock, timespec* time);

// How far the program's wall clocks, or its process's CPU clock, are behind the real ones.
Nanoseconds wall_lag();
Nanoseconds cpu_lag();

}  // namespace warpgauge::probe
