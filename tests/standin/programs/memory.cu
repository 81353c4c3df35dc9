#include <sys/resource.h>

#include <numeric>

#include "scenario.cuh"

__device__ int table[4] = {1, 2, 3, 4};
__device__ int* into_table = &table[2];
__constant__ int factor = 5;
__managed__ int shared_with_host = 7;

__global__ void use_variables() { table[0] = *into_table * factor + shared_with_host++; }

__global__ void use_heap(int* sums, size_t too_much) {
  for (int round = 0; round < 100; ++round) {
    int* block = static_cast<int*>(malloc(4096 + 16 * threadIdx.x));
    block[1000] = round;
    sums[threadIdx.x] += static_cast<volatile int*>(block)[1000];
    free(block);
  }
  if (malloc(too_much) != nullptr) sums[threadIdx.x] = -1;
}

SCENARIO(variables) {
  CHECK(shared_with_host == 7);
  const int ten = 10;
  OK(cudaMemcpyToSymbol(factor, &ten, sizeof ten));
  use_variables<<<1, 1>>>();
  int seen[2] = {};
  OK(cudaMemcpyFromSymbol(seen, table, sizeof seen));
  CHECK(seen[0] == 37 && seen[1] == 2 && shared_with_host == 8);

  void* address = nullptr;
  size_t bytes = 0;
  OK(cudaGetSymbolAddress(&address, table));
  OK(cudaGetSymbolSize(&bytes, table));
  CHECK(bytes == 16 && to_host(static_cast<int*>(address), 4) == Ints{37, 2, 3, 4});
  FAILS(cudaErrorInvalidValue, cudaMemcpyToSymbol(table, seen, sizeof seen, 12));
  FAILS(cudaErrorInvalidSymbol, cudaMemcpyToSymbol(seen, &ten, sizeof ten));

  OK(cudaDeviceReset());
  OK(cudaMemcpyFromSymbol(seen, table, sizeof seen));
  CHECK(seen[0] == 1);
}

SCENARIO(boxes) {
  Ints host(4 * 3 * 2), back(2 * 2 * 1);
  std::iota(host.begin(), host.end(), 0);
  cudaMemcpy3DParms up{}, down{};
  up.extent = make_cudaExtent(4 * sizeof(int), 3, 2);
  up.srcPtr = make_cudaPitchedPtr(host.data(), 4 * sizeof(int), 4, 3);
  up.kind = down.kind = cudaMemcpyDefault;
  OK(cudaMalloc3D(&up.dstPtr, up.extent));
  CHECK(up.dstPtr.pitch > 4 * sizeof(int));
  OK(cudaMemcpy3D(&up));
  down.srcPtr = up.dstPtr;
  down.srcPos = make_cudaPos(sizeof(int), 1, 1);
  down.dstPtr = make_cudaPitchedPtr(back.data(), 2 * sizeof(int), 2, 2);
  down.extent = make_cudaExtent(2 * sizeof(int), 2, 1);
  OK(cudaMemcpy3D(&down));
  CHECK(back == Ints{17, 18, 21, 22});
  OK(cudaMemset3D(up.dstPtr, 0xff, make_cudaExtent(2 * sizeof(int), 2, 2)));
  OK(cudaMemcpy3D(&down));
  CHECK(back == Ints{-1, 18, 21, 22});

  int* rows = nullptr;
  size_t pitch = 0;
  OK(cudaMallocPitch(&rows, &pitch, 8, 2));
  OK(cudaMemcpy2D(rows, pitch, host.data(), 16, 8, 2, cudaMemcpyHostToDevice));
  OK(cudaMemset2D(rows, pitch, 0, 4, 2));
  OK(cudaMemcpy2D(back.data(), 8, rows, pitch, 8, 2, cudaMemcpyDeviceToHost));
  CHECK(back == Ints{0, 1, 0, 5});
  FAILS(cudaErrorInvalidPitchValue, cudaMemcpy2D(back.data(), 4, rows, pitch, 8, 2, cudaMemcpyDeviceToHost));
}

static cudaMemoryType type_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

SCENARIO(host_memory) {
  int *pinned = nullptr, *managed = nullptr;
  Ints own = {3};
  OK(cudaHostAlloc(&pinned, sizeof(int), cudaHostAllocMapped));
  OK(cudaMallocManaged(&managed, sizeof(int)));
  CHECK(type_of(own.data()) == cudaMemoryTypeUnregistered);
  OK(cudaHostRegister(own.data(), sizeof(int), cudaHostRegisterMapped));
  FAILS(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(own.data(), sizeof(int), 0));
  *pinned = 1;
  *managed = 2;
  for (int* pointer : {pinned, own.data()}) {
    int* mapped = nullptr;
    OK(cudaHostGetDevicePointer(&mapped, pointer, 0));
    append<<<1, 1>>>(mapped, 9);
  }
  append<<<1, 1>>>(managed, 9);
  OK(cudaDeviceSynchronize());
  CHECK(*pinned == 19 && *managed == 29 && own[0] == 39);
  CHECK(type_of(pinned) == cudaMemoryTypeHost && type_of(managed) == cudaMemoryTypeManaged);
  CHECK(type_of(to_device(own)) == cudaMemoryTypeDevice);
  FAILS(cudaErrorInvalidValue, cudaFree(pinned));
  OK(cudaFreeHost(pinned));
  OK(cudaFree(managed));
  OK(cudaHostUnregister(own.data()));
  FAILS(cudaErrorHostMemoryNotRegistered, cudaHostUnregister(own.data()));
}

SCENARIO(bad_pointers) {
  Ints host(1 << 20);
  int* small = to_device(Ints(4));
  FAILS(cudaErrorInvalidValue, cudaMemcpy(small, host.data(), 4 << 20, cudaMemcpyHostToDevice));
  FAILS(cudaErrorInvalidValue, cudaMemcpy(nullptr, host.data(), 4, cudaMemcpyHostToDevice));
  FAILS(cudaErrorInvalidValue, cudaMemcpy(host.data(), small, 4, cudaMemcpyHostToDevice));
  FAILS(cudaErrorInvalidValue, cudaMemset(host.data(), 0, 4));
  FAILS(cudaErrorInvalidValue, cudaFree(small + 1));
  OK(cudaFree(small));
  FAILS(cudaErrorInvalidValue, cudaFree(small));
  FAILS(cudaErrorMemoryAllocation, cudaMalloc(&small, ~size_t{0}));
  OK(cudaGetLastError());
}

SCENARIO(pools) {
  cudaMemPool_t pool = nullptr;
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  const auto used = [&](cudaMemPoolAttr attribute) {
    unsigned long long bytes = 1;
    OK(cudaMemPoolGetAttribute(pool, attribute, &bytes));
    return bytes;
  };
  int* number = nullptr;
  OK(cudaMallocAsync(&number, 4096, nullptr));
  OK(cudaMemsetAsync(number, 0, 4096));
  append<<<1, 1>>>(number, 4);
  CHECK(to_host(number) == Ints{4} && used(cudaMemPoolAttrUsedMemCurrent) == 4096);
  OK(cudaFreeAsync(number, nullptr));
  OK(cudaDeviceSynchronize());
  CHECK(used(cudaMemPoolAttrUsedMemCurrent) == 0 && used(cudaMemPoolAttrUsedMemHigh) == 4096);
}

SCENARIO(heap) {
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 4 << 20));
  int* sums = to_device(Ints(64));
  use_heap<<<1, 64>>>(sums, size_t{1} << 30);
  CHECK(to_host(sums, 64) == Ints(64, 4950));
}

SCENARIO(untouched_memory) {
  constexpr size_t bytes = size_t{60} << 30;
  size_t before = 0, after = 0, total = 0;
  OK(cudaMemGetInfo(&before, &total));
  int *huge = nullptr, *more = nullptr;
  OK(cudaMalloc(&huge, bytes));
  OK(cudaMemGetInfo(&after, &total));
  CHECK(before - after == bytes);
  FAILS(cudaErrorMemoryAllocation, cudaMalloc(&more, 2 * bytes));
  int* far = huge + bytes / 8;
  append<<<1, 1>>>(far, 1);
  OK(cudaMemset(huge + 1, 0, bytes - 8));
  append<<<1, 1>>>(far, 2);
  CHECK(to_host(far) == Ints{2});
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  CHECK(usage.ru_maxrss < 200'000);  // kilobytes
}

// On a card with 256 MB, this goes on as a careless program does.
SCENARIO(out_of_memory) {
  int *first = nullptr, *second = nullptr;
  OK(cudaMalloc(&first, 200 << 20));
  CHECK(cudaMalloc(&second, 200 << 20) == cudaErrorMemoryAllocation);
  append<<<60'000, 512>>>(second, 1);
  CHECK(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
  CHECK(cudaFree(first) == cudaErrorIllegalAddress);
}
