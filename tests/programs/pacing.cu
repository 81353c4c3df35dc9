// Ways to keep a GPU waiting, and their mended twins.
#include <unistd.h>

#include <vector>

#include "scenarios.cuh"

constexpr int rounds = 60, short_steps = 5000, long_steps = 150000;

void queued() {
  float* values = device_floats(32);
  for (int i = 0; i < rounds; ++i) work<<<1, 32>>>(values, long_steps);
  cudaDeviceSynchronize();
}

void tiny_launches() {
  float* values = device_floats(32);
  for (int i = 0; i < 5 * rounds; ++i) work<<<1, 32>>>(values, 1);
  cudaDeviceSynchronize();
}

void host_work() {
  float* values = device_floats(32);
  for (int i = 0; i < rounds / 4; ++i) {
    usleep(2000);
    work<<<1, 32>>>(values, short_steps);
  }
  cudaDeviceSynchronize();
}

void bare_waits() {
  float* values = device_floats(32);
  for (int i = 0; i < 3 * rounds; ++i) {
    work<<<1, 32>>>(values, short_steps);
    cudaDeviceSynchronize();  // needless
  }
}

void timed_waits() {
  float* values = device_floats(32);
  double total = 0;
  for (int i = 0; i < 3 * rounds; ++i) {
    const double start = seconds_now();
    work<<<1, 32>>>(values, short_steps);
    cudaDeviceSynchronize();
    total += seconds_now() - start;
  }
  printf("%g\n", total);
}

void readbacks() {
  float *values = device_floats(32), first = 0;
  for (int i = 0; i < 3 * rounds; ++i) {
    work<<<1, 32>>>(values, short_steps);
    cudaMemcpy(&first, values, sizeof first, cudaMemcpyDeviceToHost);
  }
}

void reallocations() {
  for (int i = 0; i < rounds / 4; ++i) {
    float* values = nullptr;
    cudaMalloc(&values, 64 << 20);
    work<<<1, 32>>>(values, short_steps);
    cudaFree(values);
  }
}

constexpr size_t chunk_bytes = 8 << 20;

void upload_and_work(void* host, int streams_used) {
  cudaStream_t streams[2];
  float* values[2];
  for (int i = 0; i < 2; ++i) {
    cudaStreamCreateWithFlags(&streams[i], cudaStreamNonBlocking);
    cudaMalloc(&values[i], chunk_bytes);
  }
  for (int i = 0; i < rounds; ++i) {
    const int turn = i % streams_used;
    cudaMemcpyAsync(values[turn], host, chunk_bytes, cudaMemcpyHostToDevice, streams[turn]);
    work<<<1, 32, 0, streams[turn]>>>(values[turn], long_steps / 2);
  }
  cudaDeviceSynchronize();
}

void* pinned_chunk() {
  void* host = nullptr;
  cudaMallocHost(&host, chunk_bytes);
  return host;
}

void pageable() { upload_and_work(std::vector<char>(chunk_bytes).data(), 1); }
void taking_turns() { upload_and_work(pinned_chunk(), 1); }
void overlapped() { upload_and_work(pinned_chunk(), 2); }

void early_clock() {
  float* values = device_floats(32);
  const double start = seconds_now();
  work<<<1, 32>>>(values, long_steps);
  printf("%g\n", seconds_now() - start);
  cudaFree(values);
}

void launch_and_kernel_timed_apart() {
  float* values = device_floats(32);
  const double start = seconds_now();
  work<<<1, 32>>>(values, long_steps);
  const double launched = seconds_now();
  cudaDeviceSynchronize();
  printf("%g %g\n", launched - start, seconds_now() - start);
}

int main(int argc, char** argv) {
  return run_scenario(argc, argv,
                      {{"queued", queued},
                       {"tiny_launches", tiny_launches},
                       {"host_work", host_work},
                       {"bare_waits", bare_waits},
                       {"timed_waits", timed_waits},
                       {"readbacks", readbacks},
                       {"reallocations", reallocations},
                       {"pageable", pageable},
                       {"taking_turns", taking_turns},
                       {"overlapped", overlapped},
                       {"early_clock", early_clock},
                       {"timed_apart", launch_and_kernel_timed_apart}});
}
