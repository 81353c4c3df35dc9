// What the device says about itself. It has no textures, surfaces or links to other devices, and their limits read 0.

#include <cstring>
#include <initializer_list>

#include "gpus/occupancy.hpp"
#include "standin/device/device.hpp"

namespace warpgauge::standin {
namespace {

// The catalogue knows only the product of the memory's width and its clock, which is what programs compute from them.
constexpr int nominal_bus_bits = 512;
constexpr std::size_t name_bytes = 256, cuda12_properties_bytes = 1032, cuda13_properties_bytes = 1008;

double attribute(cudaDeviceAttr which) {
  const Gpu& gpu = device().gpu;
  const Architecture& limits = gpu.architecture;
  const int major = limits.compute_capability / 10;
  const auto from = [&](int capability) { return limits.compute_capability >= capability ? 1.0 : 0.0; };
  switch (which) {
    case cudaDevAttrComputeCapabilityMajor: return major;
    case cudaDevAttrComputeCapabilityMinor: return limits.compute_capability % 10;
    case cudaDevAttrMultiProcessorCount: return gpu.multiprocessors;
    case cudaDevAttrClockRate: return gpu.clock_hz / 1e3;
    case cudaDevAttrGlobalMemoryBusWidth: return nominal_bus_bits;
    case cudaDevAttrMemoryClockRate: return gpu.bandwidth * 8 / (2 * nominal_bus_bits) / 1e3;
    case cudaDevAttrL2CacheSize: return static_cast<double>(gpu.l2_bytes);
    case cudaDevAttrMaxPersistingL2CacheSize: return from(80) * static_cast<double>(gpu.l2_bytes) * 5 / 8;
    case cudaDevAttrMaxAccessPolicyWindowSize: return from(80) * (128 << 20);
    case cudaDevAttrSingleToDoublePrecisionPerfRatio: return gpu.fp64_lanes > 0 ? gpu.fp32_lanes / gpu.fp64_lanes : 0;

    case cudaDevAttrWarpSize: return warp_size;
    case cudaDevAttrMaxThreadsPerBlock: return limits.max_threads_per_block;
    case cudaDevAttrMaxBlockDimX: return max_block(limits).x;
    case cudaDevAttrMaxBlockDimY: return max_block(limits).y;
    case cudaDevAttrMaxBlockDimZ: return max_block(limits).z;
    case cudaDevAttrMaxGridDimX: return max_grid(limits).x;
    case cudaDevAttrMaxGridDimY: return max_grid(limits).y;
    case cudaDevAttrMaxGridDimZ: return max_grid(limits).z;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return limits.max_warps_per_sm * warp_size;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return limits.max_blocks_per_sm;
    case cudaDevAttrMaxRegistersPerBlock:
    case cudaDevAttrMaxRegistersPerMultiprocessor: return limits.registers_per_sm;
    case cudaDevAttrMaxSharedMemoryPerBlock: return default_shared_bytes_per_block(limits);
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return limits.max_shared_bytes_per_block;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return limits.shared_bytes_per_sm;
    case cudaDevAttrReservedSharedMemoryPerBlock: return limits.reserved_shared_bytes;
    case cudaDevAttrTotalConstantMemory: return 64 << 10;
    case cudaDevAttrMaxPitch: return INT32_MAX;
    case cudaDevAttrTextureAlignment:
    case cudaDevAttrSurfaceAlignment: return 512;
    case cudaDevAttrTexturePitchAlignment: return 32;

    case cudaDevAttrAsyncEngineCount: return 1 + from(30);
    case cudaDevAttrPciBusId:
    case cudaDevAttrGpuOverlap:
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrHostRegisterSupported: return 1;
    case cudaDevAttrConcurrentKernels:
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrGlobalL1CacheSupported:
    case cudaDevAttrLocalL1CacheSupported: return from(20);
    case cudaDevAttrManagedMemory: return from(30);
    case cudaDevAttrStreamPrioritiesSupported: return from(35);
    case cudaDevAttrMemoryPoolsSupported: return from(50);
    case cudaDevAttrConcurrentManagedAccess:
    case cudaDevAttrComputePreemptionSupported:
    case cudaDevAttrCanUseHostPointerForRegisteredMem:
    case cudaDevAttrHostRegisterReadOnlySupported:
    case cudaDevAttrCooperativeLaunch: return from(60);
    default: return 0;
  }
}

// Writes the members of a struct one after another, each at its natural alignment.
class Members {
 public:
  Members(void* first, std::size_t bytes) : first_(static_cast<char*>(std::memset(first, 0, bytes))) {}

  template <class Value>
  void put(Value value) {
    offset_ = (offset_ + sizeof value - 1) / sizeof value * sizeof value;
    std::memcpy(first_ + offset_, &value, sizeof value);
    offset_ += sizeof value;
  }
  void ints(std::initializer_list<cudaDeviceAttr> attributes) {
    for (const cudaDeviceAttr which : attributes) put(static_cast<int>(attribute(which)));
  }
  void size(cudaDeviceAttr which) { put(static_cast<std::size_t>(attribute(which))); }
  void zero_ints(std::size_t count) { offset_ += count * sizeof(int); }
  void text(const std::string& text, std::size_t room) {
    text.copy(first_ + offset_, room - 1);
    offset_ += room;
  }

 private:
  char* first_;
  std::size_t offset_ = 0;
};

// cudaDeviceProp. CUDA 13 took members out of its middle, so one struct cannot serve both releases.
void write_properties(void* properties, int number, bool cuda12) {
  require(properties != nullptr);
  require_device(number);
  Members out(properties, cuda12 ? cuda12_properties_bytes : cuda13_properties_bytes);
  out.text(device().gpu.name, name_bytes);
  out.text("warpgauge", sizeof(cudaUUID_t));
  out.zero_ints(3);  // Windows' identifier
  out.put(device().gpu.memory_bytes);
  out.size(cudaDevAttrMaxSharedMemoryPerBlock);
  out.ints({cudaDevAttrMaxRegistersPerBlock, cudaDevAttrWarpSize});
  out.size(cudaDevAttrMaxPitch);
  out.ints({cudaDevAttrMaxThreadsPerBlock, cudaDevAttrMaxBlockDimX, cudaDevAttrMaxBlockDimY, cudaDevAttrMaxBlockDimZ,
            cudaDevAttrMaxGridDimX, cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ});
  if (cuda12) out.ints({cudaDevAttrClockRate});
  out.size(cudaDevAttrTotalConstantMemory);
  out.ints({cudaDevAttrComputeCapabilityMajor, cudaDevAttrComputeCapabilityMinor});
  out.size(cudaDevAttrTextureAlignment);
  out.size(cudaDevAttrTexturePitchAlignment);
  if (cuda12) out.ints({cudaDevAttrGpuOverlap});
  out.ints({cudaDevAttrMultiProcessorCount});
  if (cuda12) out.ints({cudaDevAttrKernelExecTimeout});
  out.ints({cudaDevAttrIntegrated, cudaDevAttrCanMapHostMemory});
  if (cuda12) out.ints({cudaDevAttrComputeMode, cudaDevAttrMaxTexture1DLinearWidth});
  out.zero_ints(39);  // the limits of textures and surfaces
  out.size(cudaDevAttrSurfaceAlignment);
  out.ints({cudaDevAttrConcurrentKernels, cudaDevAttrEccEnabled, cudaDevAttrPciBusId, cudaDevAttrPciDeviceId,
            cudaDevAttrPciDomainId, cudaDevAttrTccDriver, cudaDevAttrAsyncEngineCount, cudaDevAttrUnifiedAddressing});
  if (cuda12) out.ints({cudaDevAttrMemoryClockRate});
  out.ints({cudaDevAttrGlobalMemoryBusWidth, cudaDevAttrL2CacheSize, cudaDevAttrMaxPersistingL2CacheSize,
            cudaDevAttrMaxThreadsPerMultiProcessor, cudaDevAttrStreamPrioritiesSupported,
            cudaDevAttrGlobalL1CacheSupported, cudaDevAttrLocalL1CacheSupported});
  out.size(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  out.ints({cudaDevAttrMaxRegistersPerMultiprocessor, cudaDevAttrManagedMemory, cudaDevAttrIsMultiGpuBoard,
            cudaDevAttrMultiGpuBoardGroupID, cudaDevAttrHostNativeAtomicSupported});
  if (cuda12) out.ints({cudaDevAttrSingleToDoublePrecisionPerfRatio});
  out.ints({cudaDevAttrPageableMemoryAccess, cudaDevAttrConcurrentManagedAccess, cudaDevAttrComputePreemptionSupported,
            cudaDevAttrCanUseHostPointerForRegisteredMem, cudaDevAttrCooperativeLaunch});
  if (cuda12) out.zero_ints(1);  // cooperative launches on several devices
  out.size(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  out.ints({cudaDevAttrPageableMemoryAccessUsesHostPageTables, cudaDevAttrDirectManagedMemAccessFromHost,
            cudaDevAttrMaxBlocksPerMultiprocessor, cudaDevAttrMaxAccessPolicyWindowSize});
  out.size(cudaDevAttrReservedSharedMemoryPerBlock);
  out.ints({cudaDevAttrHostRegisterSupported, cudaDevAttrSparseCudaArraySupported,
            cudaDevAttrHostRegisterReadOnlySupported, cudaDevAttrTimelineSemaphoreInteropSupported,
            cudaDevAttrMemoryPoolsSupported});
}

}  // namespace

CUDA_API cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int number) {
  return query(__func__, [&] { write_properties(properties, number, false); });
}

CUDA_API cudaError_t cudaGetDeviceProperties_v2(void* properties, int number) {
  return query("cudaGetDeviceProperties", [&] { write_properties(properties, number, true); });
}

CUDA_API cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int number) {
  return query(__func__, [&] {
    require_device(number);
    require(which > 0);
    at(value) = static_cast<int>(attribute(which));
  });
}

}  // namespace warpgauge::standin
