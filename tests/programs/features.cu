// The parts of CUDA that a trace must follow.
#include <nvtx3/nvToolsExt.h>
#include <unistd.h>

#include <ctime>
#include <thread>
#include <vector>

#include "scenarios.cuh"

__global__ void other_work(float* values) { values[threadIdx.x] += 1; }

void graph() {
  float* values = device_floats(32);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  for (int i = 0; i < 3; ++i) other_work<<<1, 32, 0, stream>>>(values);
  cudaGraph_t captured;
  cudaStreamEndCapture(stream, &captured);
  cudaGraphExec_t ready;
  cudaGraphInstantiate(&ready, captured, 0);
  for (int i = 0; i < 4; ++i) cudaGraphLaunch(ready, stream);
  cudaStreamSynchronize(stream);
  float first = 0;
  cudaMemcpy(&first, values, sizeof first, cudaMemcpyDeviceToHost);
  printf("%g\n", first);
}

void two_streams() {
  float* values = device_floats(64);
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  for (int i = 0; i < 8; ++i) work<<<1, 32, 0, streams[i % 2]>>>(values + 32 * (i % 2), 500000);
  cudaDeviceSynchronize();
}

void threads() {
  std::vector<std::thread> workers;
  workers.reserve(4);
  for (int i = 0; i < 4; ++i) {
    workers.emplace_back([] {
      float* values = device_floats(32);
      for (int j = 0; j < 2500; ++j) other_work<<<1, 32, 0, cudaStreamPerThread>>>(values);
      cudaStreamSynchronize(cudaStreamPerThread);
    });
  }
  for (std::thread& worker : workers) worker.join();
}

void ranges() {
  float* values = device_floats(32);
  work<<<1, 32>>>(values, 1000);
  for (int i = 0; i < 3; ++i) {
    nvtxRangePushA("step");
    work<<<1, 32>>>(values, 1000);
    nvtxRangePushA("update");
    for (int j = 0; j < 2; ++j) other_work<<<1, 32>>>(values);
    nvtxRangePop();
    nvtxRangePop();
  }
  cudaDeviceSynchronize();
}

// One launch at once, one after 3 s and one after 5 s.
void spaced_out() {
  const double start = seconds_now();
  float* values = device_floats(32);
  for (const int second : {0, 3, 5}) {
    while (seconds_now() - start < second) usleep(1000);
    if (second == 3) other_work<<<1, 32>>>(values);
    if (second != 3) work<<<1, 32>>>(values, 1);
    cudaDeviceSynchronize();
  }
}

struct Gather {
  const int* index;
  float* values;
};
__device__ int stride;
__constant__ int repeats;

__global__ void gather(Gather arrays) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float value = arrays.values[arrays.index[i] * stride];
  for (int step = 0; step < repeats; ++step) value = value * 0.999f + 0.5f;
  arrays.values[i * stride] = value + 1;
}

// Prints what the program's events, wall clock and CPU clock say that a launch took, and then one of its results.
// What the kernel touches depends on device memory, on a variable and on a pointer inside a struct.
void timed_gather() {
  constexpr int count = 1 << 18, eight = 8, steps = 200;
  std::vector<int> index(count);
  for (int i = 0; i < count; ++i) index[i] = i;
  Gather arrays{reinterpret_cast<int*>(device_floats(count)), device_floats(count * eight)};
  cudaMemcpy(const_cast<int*>(arrays.index), index.data(), count * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(stride, &eight, sizeof eight);
  cudaMemcpyToSymbol(repeats, &steps, sizeof steps);
  cudaEvent_t before, after;
  cudaEventCreate(&before);
  cudaEventCreate(&after);
  const std::clock_t cpu_start = std::clock();
  const double start = seconds_now();
  cudaEventRecord(before);
  gather<<<count / 256, 256>>>(arrays);
  cudaEventRecord(after);
  cudaEventSynchronize(after);
  const double wall = seconds_now() - start, cpu = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
  float milliseconds = 0, first = 0;
  cudaEventElapsedTime(&milliseconds, before, after);
  cudaMemcpy(&first, arrays.values, sizeof first, cudaMemcpyDeviceToHost);
  printf("%g %g %g %g\n", milliseconds / 1e3, wall, cpu, first);
}

__global__ void await_flag(const volatile int* flag) {
  while (*flag == 0) continue;
}

// The first kernel ends only after the second launch has returned, so a tracer that waits in it never ends.
void handshake() {
  int* flag = nullptr;
  cudaMallocHost(&flag, sizeof *flag);
  *flag = 1;
  float* values = device_floats(32);
  await_flag<<<1, 1>>>(flag);
  other_work<<<1, 32>>>(values);
  cudaDeviceSynchronize();
  *flag = 0;
  await_flag<<<1, 1>>>(flag);
  other_work<<<1, 16>>>(values);
  *flag = 1;
  cudaDeviceSynchronize();
}

__global__ void indexed(float* values, int pick) {
  float kept[64];
  for (int i = 0; i < 64; ++i) kept[(i + pick) % 64] = values[i] * 2;
  values[0] = kept[pick * 3 % 64];
}

// A small warm-up, and then the shape that matters.
void warm_up() {
  float* values = device_floats(64);
  indexed<<<1, 1>>>(values, 3);
  for (int i = 0; i < 20; ++i) indexed<<<300, 64>>>(values, 3);
  cudaDeviceSynchronize();
}

int main(int argc, char** argv) {
  return run_scenario(argc, argv,
                      {{"graph", graph},
                       {"two_streams", two_streams},
                       {"threads", threads},
                       {"ranges", ranges},
                       {"spaced_out", spaced_out},
                       {"timed_gather", timed_gather},
                       {"handshake", handshake},
                       {"warm_up", warm_up}});
}
