// The device and its context.

#include <cstdio>

#include "standin/device/graph.hpp"
#include "standin/device/modules.hpp"
#include "standin/fronts/stopping.hpp"
#include "standin/runtime/twins.hpp"

namespace warpgauge::standin {
namespace {

constexpr const char* bus_id = "0000:01:00.0";

// They change no result, and the model takes no account of them.
unsigned device_flags = 0;
cudaFuncCache cache_split = cudaFuncCachePreferNone;

template <class Value>
cudaError_t answer(const char* name, Value* pointer, std::type_identity_t<Value> value) {
  return query(name, [&] { at(pointer) = value; });
}

std::size_t& limit_of(cudaLimit limit) {
  require(device().limits.contains(limit), cudaErrorUnsupportedLimit);
  return device().limits[limit];
}

}  // namespace

CUDA_API cudaError_t cudaGetDeviceCount(int* count) { return answer(__func__, count, 1); }
CUDA_API cudaError_t cudaGetDevice(int* number) { return answer(__func__, number, 0); }
CUDA_API cudaError_t cudaChooseDevice(int* number, const cudaDeviceProp* /*wish*/) {
  return answer(__func__, number, 0);
}
CUDA_API cudaError_t cudaDriverGetVersion(int* version) { return answer(__func__, version, cuda_version); }
CUDA_API cudaError_t cudaRuntimeGetVersion(int* version) { return answer(__func__, version, cuda_version); }
CUDA_API cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return answer(__func__, flags, device_flags | cudaDeviceMapHost);
}
CUDA_API cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* split) { return answer(__func__, split, cache_split); }

CUDA_API cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
  return answer(__func__, banks, cudaSharedMemBankSizeFourByte);
}

CUDA_API cudaError_t cudaSetDevice(int number) {
  return call(__func__, [&] { require_device(number); });
}

CUDA_API cudaError_t cudaInitDevice(int number, unsigned /*device_flags*/, unsigned /*flags*/) {
  return call(__func__, [&] { require_device(number); });
}

CUDA_API cudaError_t cudaSetValidDevices(int* numbers, int count) {
  return query(__func__, [&] {
    for (int index = 0; index < count; ++index) require_device(at(numbers + index));
  });
}

CUDA_API cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return query(__func__, [&] { device_flags = flags; });
}

CUDA_API cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache split) {
  return call(__func__, [&] { cache_split = split; });
}

CUDA_API cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*banks*/) {
  return call(__func__, [] {});
}
CUDA_API cudaError_t cudaCtxResetPersistingL2Cache() {
  return call(__func__, [] {});
}
CUDA_API cudaError_t cudaProfilerStart() {
  return call(__func__, [] {});
}
CUDA_API cudaError_t cudaProfilerStop() {
  return call(__func__, [] {});
}

CUDA_API cudaError_t cudaDeviceSynchronize() {
  return call(__func__, CallKind::wait, [] {
    refuse_unsafe_call_during_capture();
    wait_until(device().timeline.all_done);
  });
}

CUDA_API cudaError_t cudaDeviceReset() {
  return query(__func__, [] {
    if (!device().has_context) return;
    const Nanoseconds start = probe::now();
    device().reset();
    reset_modules();
    last_error() = cudaSuccess;
    probe::send_call({start, probe::now(), CallKind::shutdown, probe::intern("cudaDeviceReset")});
  });
}

CUDA_API cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) {
  return call(__func__, [&] { at(value) = limit_of(limit); });
}

CUDA_API cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  return call(__func__, [&] {
    if (limit == cudaLimitMallocHeapSize && value != limit_of(limit)) {
      require(!device().heap);  // It is fixed once a kernel has had it.
      require(value <= device().memory.free_bytes(), cudaErrorMemoryAllocation);
    }
    limit_of(limit) = value;
  });
}

CUDA_API cudaError_t cudaDeviceGetPCIBusId(char* text, int room, int number) {
  return query(__func__, [&] {
    require_device(number);
    require(room > 0);
    std::snprintf(&at(text), room, "%s", bus_id);
  });
}

CUDA_API cudaError_t cudaDeviceGetByPCIBusId(int* number, const char* text) {
  return query(__func__, [&] {
    require(std::string_view(bus_id).ends_with(&at(text)), cudaErrorInvalidDevice);
    at(number) = 0;
  });
}

CUDA_API cudaError_t cudaDeviceCanAccessPeer(int* can, int number, int peer) {
  return query(__func__, [&] {
    require_device(number | peer);
    at(can) = 0;
  });
}

CUDA_API cudaError_t cudaDeviceEnablePeerAccess(int /*peer*/, unsigned /*flags*/) {
  return call(__func__, [] { throw Refusal{cudaErrorInvalidDevice}; });
}

CUDA_API cudaError_t cudaDeviceDisablePeerAccess(int /*peer*/) {
  return call(__func__, [] { throw Refusal{cudaErrorInvalidDevice}; });
}

CUDA_API cudaError_t cudaGetDriverEntryPoint(const char* symbol, void** /*function*/, unsigned long long /*flags*/,
                                             cudaDriverEntryPointQueryResult* /*result*/) {
  return query(__func__, [&] { stop_for_driver(std::string("The program, which asked for ") + &at(symbol) + ","); });
}

CUDA_API cudaError_t cudaGetDriverEntryPointByVersion(const char* symbol, void** function, unsigned /*version*/,
                                                      unsigned long long flags,
                                                      cudaDriverEntryPointQueryResult* result) {
  return cudaGetDriverEntryPoint(symbol, function, flags, result);
}

PER_THREAD_TWIN(cudaGetDriverEntryPointByVersion_ptsz, cudaGetDriverEntryPointByVersion)
PER_THREAD_TWIN(cudaGetDriverEntryPoint_ptsz, cudaGetDriverEntryPoint)

}  // namespace warpgauge::standin
