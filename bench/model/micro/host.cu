// What CUDA's calls cost on the host: allocation, pinning, waits and queued launches.
#include <chrono>
#include <vector>

#include "timing.cuh"

__global__ void nothing() {}

// The median, in microseconds.
template <class Action>
double microseconds(int repeats, Action action) {
  std::vector<double> times;
  for (int i = 0; i < repeats; ++i) {
    const auto start = std::chrono::steady_clock::now();
    action(i);
    times.push_back(std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

void measure_size(size_t bytes) {
  constexpr int repeats = 3;
  void *device[repeats], *pinned[repeats];
  const auto row = [&](const char* name, auto action) { report(name, bytes, microseconds(repeats, action), "us"); };
  row("allocate", [&](int i) { check(cudaMalloc(&device[i], bytes)); });
  row("allocate_pinned", [&](int i) { check(cudaMallocHost(&pinned[i], bytes)); });
  row("free", [&](int i) { check(cudaFree(device[i])); });
  row("free_pinned", [&](int i) { check(cudaFreeHost(pinned[i])); });
}

int main() {
  check(cudaFree(nullptr));
  report("idle_wait", 0, microseconds(500, [](int) { check(cudaDeviceSynchronize()); }), "us");
  report("queued_launch", 0, nanoseconds([] { nothing<<<1, 32>>>(); }, 500) / 1e3, "us");
  for (const size_t bytes : {4U, 1U << 16, 1U << 20, 1U << 22, 1U << 24, 1U << 26, 1U << 28}) measure_size(bytes);
}
