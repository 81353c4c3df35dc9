// Times kernels of several lengths with warpgauge::measure, and as the mean of many queued launches, and prints a row
// for each. With --plain it only launches them, for a tracer to time. bench/timer.py runs both.
#include <chrono>
#include <cstdio>
#include <string_view>

#include "../include/warpgauge/measure.hpp"

template <int Steps>
__global__ void chain(float* data) {
  float value = data[threadIdx.x];
#pragma unroll 1
  for (int i = 0; i < Steps; ++i) value = value * value + 0.1F;
  if (value == 12345) data[threadIdx.x] = value;
}

template <int Mebibytes>
__global__ void scale(float* data) {
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < Mebibytes << 18; i += gridDim.x * blockDim.x) {
    data[i] *= 0.5F;
  }
}

__global__ void short_blocks(float* data) { data[blockIdx.x * blockDim.x + threadIdx.x] *= 0.5F; }

struct Case {
  const char* name;
  void (*kernel)(float*);
  int blocks;
};

template <class Action>
double seconds_in(Action action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

int main(int argc, char** argv) try {
  const Case cases[] = {{"chain<6800>", chain<6800>, 132}, {"chain<400>", chain<400>, 132},
                        {"chain<100>", chain<100>, 1},     {"chain<1>", chain<1>, 1},
                        {"scale<1>", scale<1>, 1024},      {"scale<8>", scale<8>, 1024},
                        {"scale<128>", scale<128>, 1024},  {"short_blocks", short_blocks, 128 << 10}};
  constexpr int bytes = 128 << 20, launches = 200;
  float* data = nullptr;
  if (cudaMalloc(&data, bytes) != cudaSuccess || cudaMemset(data, 0, bytes) != cudaSuccess) return 2;
  for (const Case& test : cases) {
    const auto launch = [&](cudaStream_t stream) { test.kernel<<<test.blocks, 256, 0, stream>>>(data); };
    warpgauge::Measurement result;
    const bool plain = argc > 1 && std::string_view(argv[1]) == "--plain";
    const double spent = plain ? 0 : seconds_in([&] { result = warpgauge::measure(launch); });
    const double queued = seconds_in([&] {
      for (int i = 0; i < launches; ++i) launch(nullptr);
      cudaDeviceSynchronize();
    });
    if (!plain) std::printf("%s %g %g %g %g\n", test.name, result.seconds, result.margin, spent, queued / launches);
  }
  return cudaGetLastError() == cudaSuccess ? 0 : 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 2;
}
