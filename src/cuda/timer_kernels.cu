// What the timer queues around the work.

namespace {

__device__ unsigned long long nanoseconds() {
  unsigned long long now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

// The timer ticks only once a microsecond on some cards, so an interval must start and end on a tick.
__device__ unsigned long long first_tick_after(unsigned long long time) {
  unsigned long long now = 0;
  do now = nanoseconds();
  while (now <= time);
  return now;
}

}  // namespace

extern "C" __global__ void warpgauge_empty() {}

// Holds the stream until the host has queued all that follows.
extern "C" __global__ void warpgauge_gate(const volatile int* open, int* gave_up) {
  constexpr unsigned long long patience = 100'000'000;
  const unsigned long long start = nanoseconds();
  while (*open == 0 && nanoseconds() - start < patience) continue;
  *gave_up = *open == 0 ? 1 : 0;
}

extern "C" __global__ void warpgauge_read_clock(double* hertz) {
  constexpr unsigned long long interval = 10'000;
  const unsigned long long start = first_tick_after(nanoseconds());
  const long long first_cycle = clock64();
  const unsigned long long end = first_tick_after(start + interval);
  *hertz = 1e9 * static_cast<double>(clock64() - first_cycle) / static_cast<double>(end - start);
}

// Reading leaves L2 full of clean lines. Writing would leave dirty ones, and the work would pay to write them back.
extern "C" __global__ void warpgauge_displace_l2(int4* zeros, unsigned count) {
  int seen = 0;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    const int4 value = zeros[i];
    seen |= value.x | value.y | value.z | value.w;
  }
  if (seen != 0) zeros->x = seen;
}
