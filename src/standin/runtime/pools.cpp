// Stream-ordered allocation. A pool keeps no freed memory back, so what it reserves is what is in use.

#include "standin/device/graph.hpp"
#include "standin/runtime/twins.hpp"

namespace warpgauge::standin {
namespace {

using Settings = std::map<cudaMemPoolAttr, std::uint64_t>;

struct Pools {
  Handles<cudaMemPool_t, Settings> all;
  cudaMemPool_t standard = all.add({}), current = standard;
};

Pools& pools() {
  static Pools& only = *new Pools;
  return only;
}

bool is_switch(cudaMemPoolAttr attribute) { return attribute < cudaMemPoolAttrReleaseThreshold; }
bool is_peak(cudaMemPoolAttr attribute) {
  return attribute == cudaMemPoolAttrUsedMemHigh || attribute == cudaMemPoolAttrReservedMemHigh;
}

void allocate(void** pointer, std::size_t bytes, cudaMemPool_t handle, cudaStream_t stream) {
  require(pools().all.contains(handle));
  const bool captured = capturing(device().timeline.stream(stream).frontier);
  at(pointer) = nullptr;
  if (bytes == 0) return;
  if (captured) {
    const Allocate node = make_allocate(bytes);
    *pointer = node.parameters.dptr;
    return submit(stream, node);
  }
  const Allocation& allocation = device().memory.allocate(MemoryKind::device, bytes, Owner::program, handle);
  current_call().event.address = allocation.address;
  current_call().event.bytes = bytes;
  *pointer = pointer_to(allocation.address);
}

}  // namespace

CUDA_API cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream) {
  return call(__func__, CallKind::allocate_device, [&] { allocate(pointer, bytes, pools().current, stream); });
}

CUDA_API cudaError_t cudaMallocFromPoolAsync(void** pointer, std::size_t bytes, cudaMemPool_t pool,
                                             cudaStream_t stream) {
  return call(__func__, CallKind::allocate_device, [&] { allocate(pointer, bytes, pool, stream); });
}

CUDA_API cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return call(__func__, CallKind::release, [&] {
    if (pointer == nullptr) return;
    const Allocation& allocation = at(device().memory.starting_at(pointer));
    require(allocation.kind == MemoryKind::device && allocation.owner != Owner::module);
    require(allocation.owner == Owner::graph || !capturing(device().timeline.stream(stream).frontier));
    current_call().event.address = allocation.address;
    current_call().event.bytes = allocation.size;
    submit(stream, Release{pointer});
  });
}

CUDA_API cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int number) {
  return call(__func__, [&] {
    require_device(number);
    at(pool) = pools().standard;
  });
}

CUDA_API cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int number) {
  return call(__func__, [&] {
    require_device(number);
    at(pool) = pools().current;
  });
}

CUDA_API cudaError_t cudaDeviceSetMemPool(int number, cudaMemPool_t pool) {
  return call(__func__, [&] {
    require_device(number);
    require(pools().all.contains(pool));
    pools().current = pool;
  });
}

CUDA_API cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return call(__func__, [&] {
    if (at(properties).location.type != cudaMemLocationTypeDevice) stop_uncovered("cudaMemPoolCreate", " for the host");
    require_device(properties->location.id);
    at(pool) = pools().all.add({});
  });
}

CUDA_API cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return call(__func__, [&] {
    require(pool != pools().standard);
    pools().all.remove(pool);
    if (pool == pools().current) pools().current = pools().standard;
  });
}

CUDA_API cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, std::size_t /*keep*/) {
  return call(__func__, [&] { require(pools().all.contains(pool)); });
}

CUDA_API cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* /*rights*/,
                                          std::size_t /*count*/) {
  return call(__func__, [&] { require(pools().all.contains(pool)); });
}

CUDA_API cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return call(__func__, [&] {
    Settings& settings = pools().all[handle];
    PoolUse& use = device().memory.pool_use(handle);
    if (is_peak(attribute)) use.peak = use.now;
    settings[attribute] = is_switch(attribute) ? at(static_cast<int*>(value)) : at(static_cast<std::uint64_t*>(value));
  });
}

CUDA_API cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return call(__func__, [&] {
    Settings& settings = pools().all[handle];
    PoolUse& use = device().memory.pool_use(handle);
    if (is_switch(attribute)) {
      at(static_cast<int*>(value)) = static_cast<int>(settings.try_emplace(attribute, 1).first->second);
      return;
    }
    at(static_cast<std::uint64_t*>(value)) = attribute == cudaMemPoolAttrReleaseThreshold ? settings[attribute]
                                             : is_peak(attribute)                         ? use.peak
                                                                                          : use.now;
  });
}

CUDA_API cudaError_t cudaDeviceGraphMemTrim(int number) {
  return call(__func__, [&] { require_device(number); });
}

CUDA_API cudaError_t cudaDeviceGetGraphMemAttribute(int number, cudaGraphMemAttributeType attribute, void* value) {
  return call(__func__, [&] {
    require_device(number);
    const PoolUse& use = device().memory.pool_use(graph_pool);
    const bool peak = attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
    at(static_cast<std::uint64_t*>(value)) = peak ? use.peak : use.now;
  });
}

PER_THREAD_TWIN(cudaFreeAsync_ptsz, cudaFreeAsync)
PER_THREAD_TWIN(cudaMallocAsync_ptsz, cudaMallocAsync)
PER_THREAD_TWIN(cudaMallocFromPoolAsync_ptsz, cudaMallocFromPoolAsync)

}  // namespace warpgauge::standin
