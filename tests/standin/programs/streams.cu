#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <thread>

#include "scenario.cuh"

constexpr int long_steps = 400'000;

static cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  OK(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

static cudaEvent_t mark(cudaStream_t stream = nullptr) {
  cudaEvent_t event = nullptr;
  OK(cudaEventCreate(&event));
  OK(cudaEventRecord(event, stream));
  return event;
}

static float between(cudaEvent_t start, cudaEvent_t stop) {
  float milliseconds = 0;
  OK(cudaEventSynchronize(start));
  OK(cudaEventSynchronize(stop));
  OK(cudaEventElapsedTime(&milliseconds, start, stop));
  return milliseconds;
}

template <class Work>
static float time_of(Work work) {
  cudaEvent_t start = mark();
  work();
  return between(start, mark());
}

__global__ void read_timer(long long* time) { asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(*time)); }

// Prints the kernel's time in seconds by events, by the host's clock and by the card's.
SCENARIO(clocks) {
  float* out = to_device(std::vector<float>(32));
  long long* times = to_device(std::vector<long long>(2));
  const auto start = std::chrono::steady_clock::now();
  read_timer<<<1, 1>>>(times);
  const float by_events = time_of([&] { grind<<<1, 32>>>(out, 50 * long_steps); });
  read_timer<<<1, 1>>>(times + 1);
  const std::chrono::duration<double> by_host = std::chrono::steady_clock::now() - start;
  const auto readings = to_host(times, 2);
  std::printf("%g %g %g\n", by_events / 1e3, by_host.count(), (readings[1] - readings[0]) / 1e9);
}

__global__ void idle_for(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) continue;
}

SCENARIO(busy_waiting) {
  int kilohertz = 0;
  OK(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0));
  const float milliseconds = time_of([&] { idle_for<<<1, 1>>>(200LL * kilohertz); });
  CHECK(milliseconds > 190 && milliseconds < 250);
}

SCENARIO(polling) {
  float* out = to_device(std::vector<float>(32));
  cudaStream_t stream = new_stream();
  cudaEvent_t start = mark(stream);
  grind<<<1, 32, 0, stream>>>(out, 25 * long_steps);
  cudaEvent_t stop = mark(stream);
  float milliseconds = 0;
  CHECK(cudaStreamQuery(stream) == cudaErrorNotReady);
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop) == cudaErrorNotReady);
  while (cudaEventQuery(stop) == cudaErrorNotReady) continue;
  OK(cudaStreamQuery(stream));

  cudaEvent_t untimed = nullptr;
  OK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  OK(cudaEventRecord(untimed));
  FAILS(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&milliseconds, start, untimed));
}

SCENARIO(overlap) {
  float* out = to_device(std::vector<float>(32));
  cudaStream_t first = new_stream(), second = new_stream();
  const auto on = [&](cudaStream_t stream) { grind<<<1, 32, 0, stream>>>(out, 10 * long_steps); };
  on(first);
  const float alone = time_of([&] { on(first); });
  CHECK(time_of([&] { on(first), on(first); }) > 1.8 * alone);
  CHECK(time_of([&] { on(first), on(second); }) < 1.4 * alone);
  CHECK(time_of([&] { on(first), on(nullptr), on(second); }) > 2.7 * alone);
  CHECK(time_of([&] { on(first), cudaStreamWaitEvent(second, mark(first)), on(second); }) > 1.8 * alone);
  cudaStream_t apart = new_stream(cudaStreamNonBlocking);
  CHECK(time_of([&] { on(apart); }) < 0.5 * alone);
}

SCENARIO(copy_engines) {
  constexpr size_t bytes = 64 << 20;
  char *host = nullptr, *device = nullptr;
  OK(cudaMallocHost(&host, 2 * bytes));
  OK(cudaMalloc(&device, 2 * bytes));
  cudaStream_t first = new_stream(), second = new_stream();
  const auto up = [&](cudaStream_t stream) { OK(cudaMemcpyAsync(device, host, bytes, cudaMemcpyDefault, stream)); };
  const auto down = [&] { OK(cudaMemcpyAsync(host + bytes, device + bytes, bytes, cudaMemcpyDefault, second)); };
  const float alone = time_of([&] { up(first); });
  CHECK(time_of([&] { up(first), up(second); }) > 1.6 * alone);
  CHECK(time_of([&] { up(first), down(); }) < 1.6 * alone);
}

SCENARIO(callbacks) {
  int* number = nullptr;
  OK(cudaMallocHost(&number, sizeof(int)));
  *number = 0;
  int least = 1, greatest = 1, priority = 1;
  cudaStream_t stream = nullptr;
  OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  OK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -100));
  OK(cudaStreamGetPriority(stream, &priority));
  CHECK(priority == greatest && greatest < least);

  append<<<1, 1, 0, stream>>>(number, 1);
  OK(cudaLaunchHostFunc(stream, [](void* data) { *static_cast<int*>(data) *= 2; }, number));
  append<<<1, 1, 0, stream>>>(number, 3);
  OK(cudaStreamAddCallback(
      stream, [](cudaStream_t, cudaError_t, void* data) { ++*static_cast<int*>(data); }, number, 0));
  OK(cudaStreamSynchronize(stream));
  CHECK(*number == 24);
}

SCENARIO(child_of_fork) {
  int* number = to_device(Ints{1});
  if (fork() == 0) std::exit(cudaMemset(number, 0, sizeof(int)));
  int status = 0;
  wait(&status);
  CHECK(WEXITSTATUS(status) == cudaErrorInitializationError && to_host(number) == Ints{1});
}

SCENARIO(threads) {
  int* numbers = to_device(Ints(4));
  std::vector<std::thread> threads;
  for (int index = 0; index < 4; ++index) {
    // NOLINTNEXTLINE(performance-inefficient-vector-operation)
    threads.emplace_back([=] {
      for (int digit = 1; digit <= 5; ++digit) append<<<1, 1, 0, cudaStreamPerThread>>>(numbers + index, digit);
      CHECK(cudaSetDevice(99) == cudaErrorInvalidDevice);
    });
  }
  for (std::thread& thread : threads) thread.join();
  OK(cudaGetLastError());
  CHECK(to_host(numbers, 4) == Ints(4, 12345));
}
