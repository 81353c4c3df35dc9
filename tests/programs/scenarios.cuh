// What the test programs share. Each runs the scenario that its first argument names.
#pragma once

#include <cuda_runtime.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

// A chain of dependent steps: about 2 ns each on a GPU, and cheap to emulate.
__global__ void work(float* values, int steps) {
  float value = values[threadIdx.x];
  for (int i = 0; i < steps; ++i) value = value * 0.999f + 0.5f;
  values[threadIdx.x] = value;
}

inline double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline float* device_floats(size_t count) {
  float* values = nullptr;
  cudaMalloc(&values, count * sizeof(float));
  cudaMemset(values, 0, count * sizeof(float));
  return values;
}

inline int run_scenario(int argc, char** argv, const std::map<std::string, void (*)()>& scenarios) {
  if (argc < 2 || scenarios.count(argv[1]) == 0) return 99;
  scenarios.at(argv[1])();
  return 0;
}
