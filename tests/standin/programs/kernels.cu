#include <cooperative_groups.h>
#include <dlfcn.h>
#include <unistd.h>

#include <cassert>
#include <csignal>
#include <string>

#include "scenario.cuh"

__global__ void __launch_bounds__(256) reverse(int* numbers) {
  __shared__ int fixed[100];
  extern __shared__ int sized[];
  fixed[threadIdx.x] = numbers[threadIdx.x];
  sized[threadIdx.x] = 1000;
  __syncthreads();
  numbers[threadIdx.x] = fixed[blockDim.x - 1 - threadIdx.x] + sized[0];
}

__global__ void pass_around(int* numbers) {
  const int mine = numbers[blockIdx.x];
  cooperative_groups::this_grid().sync();
  numbers[(blockIdx.x + 1) % gridDim.x] = mine;
}

struct Mixed {
  char letter;
  double real;
};
__global__ void greet(char first, Mixed mixed, short last) {
  printf("%c %c %.1f %d\n", first, mixed.letter, mixed.real, last);
}
__global__ void insist(int value) { assert(value > 0); }
__global__ void jam() {
  if (threadIdx.x < 32) asm volatile("bar.sync 1, 64;");
  if (threadIdx.x >= 32) asm volatile("bar.sync 2, 64;");
}
__global__ void spin(volatile int* flag) {
  while (*flag == 0) continue;
}

// Prints the card's name, compute capability, multiprocessors, memory in MiB and largest block.
SCENARIO(properties) {
  cudaDeviceProp card{};
  OK(cudaGetDeviceProperties(&card, 0));
  std::printf("%s|%d.%d|%d|%zu|%d\n", card.name, card.major, card.minor, card.multiProcessorCount,
              card.totalGlobalMem >> 20, card.maxThreadsPerBlock);
  const std::pair<cudaDeviceAttr, size_t> members[] = {
      {cudaDevAttrMaxGridDimZ, card.maxGridSize[2]},
      {cudaDevAttrTotalConstantMemory, card.totalConstMem},
      {cudaDevAttrSurfaceAlignment, card.surfaceAlignment},
      {cudaDevAttrL2CacheSize, card.l2CacheSize},
      {cudaDevAttrMaxRegistersPerMultiprocessor, card.regsPerMultiprocessor},
      {cudaDevAttrCooperativeLaunch, card.cooperativeLaunch},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, card.sharedMemPerBlockOptin},
      {cudaDevAttrReservedSharedMemoryPerBlock, card.reservedSharedMemPerBlock},
      {cudaDevAttrMemoryPoolsSupported, card.memoryPoolsSupported}};
  for (const auto& [attribute, member] : members) {
    int value = -1;
    OK(cudaDeviceGetAttribute(&value, attribute, 0));
    CHECK(static_cast<size_t>(value) == member);
  }
  FAILS(cudaErrorInvalidDevice, cudaGetDeviceProperties(&card, 99));
}

SCENARIO(launch_limits) {
  int* numbers = to_device(Ints{1, 2, 3});
  constexpr int large = 100'000;
  append<<<1, 1025>>>(numbers, 1);
  CHECK(cudaPeekAtLastError() == (CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration));
  CHECK(std::string(cudaGetErrorString(cudaGetLastError())).find("invalid") == 0);
  reverse<<<1, 257, 2048>>>(numbers);
  CHECK(cudaGetLastError() == cudaErrorInvalidValue);
  reverse<<<1, 3, large>>>(numbers);
  CHECK(cudaGetLastError() == cudaErrorInvalidValue);
  FAILS(cudaErrorInvalidValue, cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  OK(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, large));
  reverse<<<1, 3, large>>>(numbers);
  CHECK(to_host(numbers, 3) == Ints{1003, 1002, 1001});

  cudaFuncAttributes attributes{};
  OK(cudaFuncGetAttributes(&attributes, reverse));
  CHECK(attributes.sharedSizeBytes == 400 && attributes.maxThreadsPerBlock == 256 && attributes.numRegs > 0);
  int blocks = 0, threads = 0;
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, reverse, 256, large));
  CHECK(blocks == 2);
  OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, append));
  CHECK(threads == 1024 && blocks == 2 * 132);
}

SCENARIO(empty_grid_under_cuda12) {
  CHECK(dlopen("libcudart.so.12", RTLD_NOW) != nullptr);
  append<<<0, 1>>>(nullptr, 1);
  CHECK(cudaGetLastError() == cudaErrorInvalidConfiguration);
}

SCENARIO(cooperative_launch) {
  int* numbers = to_device(Ints{1, 2, 3, 4, 5});
  void* arguments[] = {&numbers};
  OK(cudaLaunchCooperativeKernel(pass_around, 5, 1, arguments));
  cudaLaunchAttribute attribute{cudaLaunchAttributeCooperative};
  attribute.val.cooperative = 1;
  const cudaLaunchConfig_t how{5, 1, 0, nullptr, &attribute, 1};
  OK(cudaLaunchKernelEx(&how, pass_around, numbers));
  CHECK(to_host(numbers, 5) == Ints{4, 5, 1, 2, 3});
  FAILS(cudaErrorCooperativeLaunchTooLarge, cudaLaunchCooperativeKernel(pass_around, 100'000, 1, arguments));
}

SCENARIO(printing) {
  greet<<<1, 1>>>('a', {'b', 2.5}, -3);
  std::puts("launched");
  OK(cudaDeviceSynchronize());
}

SCENARIO(assertion) {
  int* number = to_device(Ints{0});
  insist<<<1, 1>>>(0);
  OK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize() == cudaErrorAssert);
  cudaGetLastError();
  FAILS(cudaErrorAssert, cudaMemset(number, 0, sizeof(int)));
}

SCENARIO(deadlock) {
  jam<<<1, 64>>>();
  CHECK(cudaDeviceSynchronize() == cudaErrorLaunchTimeout);
}

SCENARIO(small_overrun) {
  int* numbers = to_device(Ints(30));
  append<<<1, 32>>>(numbers, 1);
  CHECK(to_host(numbers, 30) == Ints(30, 1));
}

SCENARIO(many_launches) {
  float* out = to_device(std::vector<float>(32));
  for (int launch = 0; launch < 3000; ++launch) grind<<<1, 32>>>(out, launch < 2048 ? 0 : 4000);
  OK(cudaDeviceSynchronize());
}

SCENARIO(huge_launches) {
  float* out = nullptr;
  OK(cudaMalloc(&out, sizeof(float) << 30));
  for (int launch = 0; launch < 6; ++launch) grind<<<1 << 22, 256>>>(out, 1000);
  OK(cudaDeviceSynchronize());
}

// It ignores Ctrl-C, sends one to warpgauge, and would never end by itself.
SCENARIO(deaf_and_endless) {
  int* flag = to_device(Ints{0});
  append<<<1, 1>>>(flag, 0);
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGALRM, [](int) { kill(getppid(), SIGINT); });
  alarm(1);
  spin<<<1, 1>>>(flag);
  cudaDeviceSynchronize();
}

SCENARIO(uncovered_call) {
  cudaIpcMemHandle_t handle;
  cudaIpcGetMemHandle(&handle, to_device(Ints{0}));
}

SCENARIO(driver_call) {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  CHECK(driver != nullptr);
  reinterpret_cast<int (*)(unsigned)>(dlsym(driver, "cuInit"))(0);
}
