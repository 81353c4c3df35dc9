// Launches an empty kernel COUNT times, and prints the microseconds a launch and its own peak memory in kB.
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

__global__ void empty() {}

int main(int argc, char** argv) {
  const long count = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1000000;
  empty<<<1, 32>>>();
  cudaDeviceSynchronize();
  // The raw counter, which warpgauge does not correct for its pauses, scaled by a clock before the loop.
  const auto calibration_start = std::chrono::steady_clock::now();
  const unsigned long long first_tick = __builtin_ia32_rdtsc();
  while (std::chrono::steady_clock::now() - calibration_start < std::chrono::milliseconds(50)) continue;
  const unsigned long long start = __builtin_ia32_rdtsc();
  for (long i = 1; i < count; ++i) empty<<<1, 32>>>();
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  const double microseconds = 50e3 * (__builtin_ia32_rdtsc() - start) / (start - first_tick);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("launches: %g %ld\n", microseconds / std::max(count - 1, 1L), usage.ru_maxrss);
}
