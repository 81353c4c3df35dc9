// Device, pinned and managed memory.

#include "model/host_costs.hpp"
#include "ptx/module.hpp"
#include "standin/device/graph.hpp"
#include "standin/device/modules.hpp"
#include "standin/runtime/twins.hpp"

namespace warpgauge::standin {
namespace {

constexpr std::size_t pitch_alignment = 512;
constexpr int first_with_managed_memory = 30;

void account(const Allocation& allocation, Seconds (*cost)(MemoryKind, double)) {
  current_call().event.address = allocation.address;
  current_call().event.bytes = allocation.size;
  spend(cost(allocation.kind, static_cast<double>(allocation.size)));
}

void allocate(void** pointer, MemoryKind kind, std::size_t bytes, unsigned flags = 0) {
  at(pointer) = nullptr;
  refuse_unsafe_call_during_capture();
  if (bytes == 0) return;
  Allocation& allocation = device().memory.allocate(kind, bytes);
  allocation.flags = flags;
  account(allocation, allocation_seconds);
  *pointer = pointer_to(allocation.address);
}

cudaPitchedPtr allocate_rows(const cudaExtent& extent) {
  cudaPitchedPtr array{nullptr, ptx::align_up(extent.width, pitch_alignment), extent.width, extent.height};
  std::size_t bytes = 0;
  require(array.pitch >= extent.width && !__builtin_mul_overflow(array.pitch, extent.height, &bytes) &&
              !__builtin_mul_overflow(bytes, extent.depth, &bytes),
          cudaErrorMemoryAllocation);
  allocate(&array.ptr, MemoryKind::device, bytes);
  return array;
}

// Freeing waits for the whole card.
void release(Allocation& allocation) {
  refuse_unsafe_call_during_capture();
  wait_until(device().timeline.all_done);
  account(allocation, release_seconds);
  device().memory.release(allocation);
}

Allocation& holder_of(const void* pointer, MemoryKind kind) {
  Allocation& allocation = at(device().memory.holding(address_of(pointer)));
  require(allocation.kind == kind);
  return allocation;
}

void require_managed(const void* pointer, std::size_t bytes) {
  require(holder_of(pointer, MemoryKind::managed).holds(address_of(pointer), bytes));
}

void require_place(const cudaMemLocation& place) {
  if (place.type == cudaMemLocationTypeDevice) require_device(place.id);
}

}  // namespace

CUDA_API cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  return call(__func__, CallKind::allocate_device, [&] { allocate(pointer, MemoryKind::device, bytes); });
}

CUDA_API cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width, std::size_t height) {
  return call(__func__, CallKind::allocate_device, [&] {
    require(pointer != nullptr && pitch != nullptr);
    const cudaPitchedPtr array = allocate_rows({width, height, 1});
    *pointer = array.ptr;
    *pitch = array.pitch;
  });
}

CUDA_API cudaError_t cudaMalloc3D(cudaPitchedPtr* array, cudaExtent extent) {
  return call(__func__, CallKind::allocate_device, [&] { at(array) = allocate_rows(extent); });
}

CUDA_API cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
  return call(__func__, CallKind::allocate_pinned, [&] { allocate(pointer, MemoryKind::pinned, bytes); });
}

CUDA_API cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned flags) {
  return call(__func__, CallKind::allocate_pinned, [&] { allocate(pointer, MemoryKind::pinned, bytes, flags); });
}

CUDA_API cudaError_t cudaMallocManaged(void** pointer, std::size_t bytes, unsigned flags) {
  return call(__func__, CallKind::allocate_managed, [&] {
    require(device().compute_capability() >= first_with_managed_memory, cudaErrorNotSupported);
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    allocate(pointer, MemoryKind::managed, bytes);
    note("The predicted times leave out the migration of managed memory between the host and the card.");
  });
}

CUDA_API cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned flags) {
  return call(__func__, CallKind::allocate_pinned, [&] {
    require(pointer != nullptr && bytes > 0 && !is_device_address(address_of(pointer)));
    Allocation& allocation = device().memory.adopt(pointer, bytes);
    allocation.flags = flags;
    account(allocation, allocation_seconds);
  });
}

CUDA_API cudaError_t cudaFree(void* pointer) {
  return call(__func__, pointer == nullptr ? CallKind::other : CallKind::release, [&] {
    if (pointer == nullptr) return;
    Allocation& allocation = at(device().memory.starting_at(pointer));
    require(allocation.kind != MemoryKind::pinned && allocation.owner != Owner::module);
    release(allocation);
  });
}

CUDA_API cudaError_t cudaFreeHost(void* pointer) {
  return call(__func__, pointer == nullptr ? CallKind::other : CallKind::release, [&] {
    if (pointer == nullptr) return;
    Allocation& allocation = at(device().memory.starting_at(pointer));
    require(allocation.kind == MemoryKind::pinned && allocation.owner == Owner::program);
    release(allocation);
  });
}

CUDA_API cudaError_t cudaHostUnregister(void* pointer) {
  return call(__func__, CallKind::release, [&] {
    Allocation* allocation = device().memory.starting_at(pointer);
    require(allocation != nullptr && allocation->owner == Owner::registration, cudaErrorHostMemoryNotRegistered);
    release(*allocation);
  });
}

CUDA_API cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags) {
  return call(__func__, [&] {
    require(flags == 0 && at(device().memory.holding(address_of(on_host))).kind != MemoryKind::device);
    at(on_device) = on_host;
  });
}

CUDA_API cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return call(__func__, [&] { at(flags) = holder_of(pointer, MemoryKind::pinned).flags | cudaHostAllocMapped; });
}

CUDA_API cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return call(__func__, [&] {
    set_if_wanted(free, device().memory.free_bytes());
    set_if_wanted(total, device().gpu.memory_bytes);
  });
}

// Member by member, since the struct is longer in CUDA 13 than in 12.
CUDA_API cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return call(__func__, [&] {
    constexpr std::array types = {cudaMemoryTypeDevice, cudaMemoryTypeUnregistered, cudaMemoryTypeHost,
                                  cudaMemoryTypeManaged};  // by MemoryKind
    const Allocation* allocation = device().memory.holding(address_of(pointer));
    const MemoryKind kind = allocation == nullptr ? MemoryKind::pageable : allocation->kind;
    at(attributes).type = types.at(static_cast<std::size_t>(kind));
    attributes->device = allocation == nullptr ? cudaInvalidDeviceId : 0;
    attributes->devicePointer = allocation == nullptr ? nullptr : const_cast<void*>(pointer);
    attributes->hostPointer = kind == MemoryKind::device ? nullptr : const_cast<void*>(pointer);
  });
}

CUDA_API cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return call(__func__, [&] { at(pointer) = pointer_to(find_variable(symbol).address); });
}

CUDA_API cudaError_t cudaGetSymbolSize(std::size_t* bytes, const void* symbol) {
  return call(__func__, [&] { at(bytes) = find_variable(symbol).size; });
}

// Managed memory has one copy here, so these three hints have nothing to move.
CUDA_API cudaError_t cudaMemAdvise(const void* pointer, std::size_t bytes, cudaMemoryAdvise advice,
                                   cudaMemLocation place) {
  return call(__func__, [&] {
    require_managed(pointer, bytes);
    if (advice == cudaMemAdviseSetPreferredLocation || advice == cudaMemAdviseSetAccessedBy) require_place(place);
  });
}

CUDA_API cudaError_t cudaMemPrefetchAsync(const void* pointer, std::size_t bytes, cudaMemLocation place,
                                          unsigned /*flags*/, cudaStream_t stream) {
  return call(__func__, [&] {
    require_managed(pointer, bytes);
    require_place(place);
    device().timeline.stream(stream);
  });
}

CUDA_API cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, std::size_t bytes,
                                              unsigned /*flags*/) {
  return call(__func__, [&] {
    require_managed(pointer, bytes);
    device().timeline.stream(stream);
  });
}

PER_THREAD_TWIN(cudaMemPrefetchAsync_ptsz, cudaMemPrefetchAsync)
PER_THREAD_TWIN(cudaMemPrefetchAsync_v2_ptsz, cudaMemPrefetchAsync)
PER_THREAD_TWIN(cudaStreamAttachMemAsync_ptsz, cudaStreamAttachMemAsync)
SECOND_NAME(cudaMemAdvise_v2, cudaMemAdvise)
SECOND_NAME(cudaMemPrefetchAsync_v2, cudaMemPrefetchAsync)

}  // namespace warpgauge::standin
