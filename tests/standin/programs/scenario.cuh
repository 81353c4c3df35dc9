#pragma once

// The files of this folder make one CUDA program. Its argument names a scenario, which checks itself and prints PASS.

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

bool add_scenario(const char* name, void (*run)());

#define SCENARIO(name)                                        \
  static void name();                                         \
  static const bool name##_added = add_scenario(#name, name); \
  static void name()

inline void check(bool holds, const char* text, const char* file, int line) {
  if (holds) return;
  std::printf("FAIL %s:%d: %s (last error: %s)\n", file, line, text, cudaGetErrorName(cudaPeekAtLastError()));
  std::exit(1);
}

#define CHECK(...) check(__VA_ARGS__, #__VA_ARGS__, __FILE__, __LINE__)
#define OK(...) CHECK((__VA_ARGS__) == 0)
#define FAILS(error, ...) CHECK((__VA_ARGS__) == error && cudaGetLastError() == error)

template <class Value>
Value* to_device(const std::vector<Value>& values) {
  Value* pointer = nullptr;
  OK(cudaMalloc(&pointer, values.size() * sizeof(Value)));
  OK(cudaMemcpy(pointer, values.data(), values.size() * sizeof(Value), cudaMemcpyHostToDevice));
  return pointer;
}

template <class Value>
std::vector<Value> to_host(const Value* pointer, size_t count = 1) {
  std::vector<Value> values(count);
  OK(cudaMemcpy(values.data(), pointer, count * sizeof(Value), cudaMemcpyDeviceToHost));
  return values;
}

using Ints = std::vector<int>;

// Each thread appends a decimal digit to its number, so the result spells the order of the launches.
__global__ void append(int* numbers, int digit);

// One long chain of arithmetic for each thread.
__global__ void grind(float* out, int steps);
