// Each microbenchmark prints rows of `test,parameter,value,unit`.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "error: %s\n", cudaGetErrorString(status));
  std::exit(2);
}

inline void report(const std::string& test, double parameter, double value, const char* unit) {
  std::printf("%s,%.10g,%.4g,%s\n", test.c_str(), parameter, value, unit);
}

inline int multiprocessors() {
  int count = 0;
  check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0));
  return count;
}

template <class T>
T* zeros(size_t count) {
  T* data = nullptr;
  check(cudaMalloc(&data, count * sizeof(T)));
  check(cudaMemset(data, 0, count * sizeof(T)));
  return data;
}

// Nanoseconds for each of several launches queued one after another: the best of three rounds after a warm-up.
template <class Launch>
double nanoseconds(Launch launch, int launches = 2) {
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  float best = 1e30F;
  for (int round = 0; round < 3; ++round) {
    launch();
    check(cudaEventRecord(start));
    for (int i = 0; i < launches; ++i) launch();
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    best = std::min(best, milliseconds);
  }
  check(cudaGetLastError());
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  return 1e6 * best / launches;
}

__device__ inline unsigned thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ inline unsigned scramble(unsigned value) {
  value *= 0x9E3779B1U;
  value ^= value >> 15;
  value *= 0x85EBCA6BU;
  return value ^ (value >> 13);
}
