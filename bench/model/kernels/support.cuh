// These programs exist to be timed, so they fill their inputs at random and check only that every launch succeeded.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

constexpr int mega = 1 << 20;

inline unsigned next_random() {
  static unsigned long long state = 88172645463325252ULL;
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return static_cast<unsigned>(state >> 33);
}

template <class T, class Make>
T* generate(size_t count, Make make) {
  std::vector<T> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = static_cast<T>(make(i));
  T* data = nullptr;
  cudaMalloc(&data, count * sizeof(T));
  cudaMemcpy(data, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  return data;
}

template <class T = float>
T* uniform(size_t count, double low = 0.1, double high = 1) {
  return generate<T>(count, [=](size_t) { return low + (high - low) * next_random() / 2147483648.0; });
}

template <class T = float>
T* zeros(size_t count) {
  T* data = nullptr;
  cudaMalloc(&data, count * sizeof(T));
  cudaMemset(data, 0, count * sizeof(T));
  return data;
}

template <class... Parameters, class... Arguments>
void twice(void (*kernel)(Parameters...), dim3 grid, dim3 block, Arguments... arguments) {
  for (int run = 0; run < 2; ++run) kernel<<<grid, block>>>(arguments...);
}

inline int finish() {
  const bool passed = cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess;
  std::puts(passed ? "PASS" : "FAIL");
  return passed ? 0 : 1;
}

__device__ inline int thread_x() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int thread_y() { return blockIdx.y * blockDim.y + threadIdx.y; }
__device__ inline int grid_threads() { return gridDim.x * blockDim.x; }

__device__ inline float warp_sum(float value) {
  for (int offset = 16; offset > 0; offset /= 2) value += __shfl_xor_sync(~0U, value, offset);
  return value;
}
