#include "cuda/resources.hpp"

#include <cstring>

namespace warpgauge::cuda {

Owned<void> device_memory(std::size_t bytes) {
  CUdeviceptr address = 0;
  WARPGAUGE_CALL(cuMemAlloc, &address, bytes);
  Owned<void> memory(reinterpret_cast<void*>(address),
                     [](void* owned) { WARPGAUGE_DRIVER(cuMemFree)(reinterpret_cast<CUdeviceptr>(owned)); });
  WARPGAUGE_CALL(cuMemsetD8, address, 0, bytes);
  return memory;
}

Owned<void> pinned_memory(std::size_t bytes) {
  void* address = nullptr;
  WARPGAUGE_CALL(cuMemHostAlloc, &address, bytes, CU_MEMHOSTALLOC_DEVICEMAP);
  std::memset(address, 0, bytes);
  return {address, [](void* owned) { WARPGAUGE_DRIVER(cuMemFreeHost)(owned); }};
}

Owned<CUstream_st> make_stream() {
  CUstream stream = nullptr;
  WARPGAUGE_CALL(cuStreamCreate, &stream, CU_STREAM_DEFAULT);
  return {stream, [](CUstream owned) { WARPGAUGE_DRIVER(cuStreamDestroy)(owned); }};
}

Owned<CUevent_st> make_event() {
  CUevent event = nullptr;
  WARPGAUGE_CALL(cuEventCreate, &event, CU_EVENT_DEFAULT);
  return {event, [](CUevent owned) { WARPGAUGE_DRIVER(cuEventDestroy)(owned); }};
}

Kernels::Kernels(const void* fat_binary) {
  WARPGAUGE_CALL(cuLibraryLoadData, &library_, fat_binary, nullptr, nullptr, 0, nullptr, nullptr, 0);
}

Kernel Kernels::get(const char* name, unsigned blocks, unsigned threads) const {
  CUkernel kernel = nullptr;
  CUfunction function = nullptr;
  WARPGAUGE_CALL(cuLibraryGetKernel, &kernel, library_, name);
  WARPGAUGE_CALL(cuKernelGetFunction, &function, kernel);
  return {function, blocks, threads};
}

}  // namespace warpgauge::cuda
