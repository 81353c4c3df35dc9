// What nvcc's generated code calls, launches, and questions about kernels.

#include <bit>
#include <span>

#include "standin/device/modules.hpp"
#include "standin/device/work.hpp"
#include "standin/runtime/twins.hpp"

namespace warpgauge::standin {
namespace {

struct Configuration {
  dim3 grid, block;
  std::size_t shared_bytes;
  cudaStream_t stream;
};

// A stack, since a launch's arguments may launch too. It has no destructor, since other destructors may launch.
thread_local std::array<Configuration, 16> configurations;
thread_local std::size_t configured = 0;

Module& module_of(void** handle) { return *reinterpret_cast<Module*>(handle); }

cudaError_t launch(const char* name, const void* stub, const Configuration& how, void** arguments, bool cooperative) {
  return call(name, CallKind::launch, [&] {
    submit(how.stream, make_launch(stub, how.grid, how.block, arguments, how.shared_bytes, cooperative));
  });
}

std::uint32_t resident_blocks(const Function& function, std::uint32_t threads, std::size_t shared_bytes) {
  const LaunchShape shape{{}, {threads}, static_cast<std::uint32_t>(std::min<std::size_t>(shared_bytes, UINT32_MAX))};
  if (check_launch(device().gpu, shape, function.resources, {0, function.bounds.max_dynamic_shared_bytes})) return 0;
  return occupancy_of(device().gpu, shape, function.resources).blocks_per_sm;
}

std::uint32_t most_threads(const Function& function) {
  std::uint32_t threads = device().gpu.architecture.max_threads_per_block;
  while (threads > warp_size && resident_blocks(function, threads, 0) == 0) threads -= warp_size;
  return function.bounds.max_threads == 0 ? threads : std::min(threads, function.bounds.max_threads);
}

std::uint32_t most_dynamic_shared_bytes(const Function& function) {
  if (function.bounds.max_dynamic_shared_bytes != 0) return function.bounds.max_dynamic_shared_bytes;
  const std::uint32_t allowed = default_shared_bytes_per_block(device().gpu.architecture);
  return allowed - std::min(allowed, function.resources.static_shared_bytes);
}

}  // namespace

CUDA_API void** __cudaRegisterFatBinary(void* wrapper) {
  Module* module = nullptr;
  prepare(__func__, [&] { module = register_module(wrapper); });
  return reinterpret_cast<void**>(module);
}

// A module that is never used again costs nothing, and a later one at its addresses takes them over.
CUDA_API void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}
CUDA_API void __cudaUnregisterFatBinary(void** /*handle*/) {}

// These three have further parameters, which say nothing that the PTX does not.
CUDA_API void __cudaRegisterFunction(void** handle, const char* stub, char* /*again*/, const char* name) {
  prepare(__func__, [&] { register_function(module_of(handle), stub, name); });
}

CUDA_API void __cudaRegisterVar(void** handle, char* shadow, char* /*again*/, const char* name) {
  prepare(__func__, [&] { register_variable(module_of(handle), shadow, name); });
}

CUDA_API void __cudaRegisterManagedVar(void** handle, void** pointer, char* /*again*/, const char* name) {
  prepare(__func__, [&] { register_managed_variable(module_of(handle), pointer, name); });
}

// Called when the host first touches a __managed__ variable.
CUDA_API char __cudaInitModule(void** handle) {
  return query(__func__, [&] { load(module_of(handle)); }) == cudaSuccess ? 1 : 0;
}

CUDA_API unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream) {
  if (configured == configurations.size()) stop_uncovered("<<<>>>", " nested this deeply in other launches' arguments");
  configurations[configured++] = {grid, block, shared_bytes, stream};
  return 0;
}

CUDA_API cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes,
                                                cudaStream_t* stream) {
  if (configured == 0) return query("cudaLaunchKernel", [] { throw Refusal{cudaErrorMissingConfiguration}; });
  const Configuration& top = configurations[--configured];
  *grid = top.grid;
  *block = top.block;
  *shared_bytes = top.shared_bytes;
  *stream = top.stream;
  return cudaSuccess;
}

CUDA_API cudaError_t __cudaGetKernel(const void** kernel, const void* stub) {
  *kernel = stub;
  return cudaSuccess;
}

CUDA_API cudaError_t cudaGetKernel(const void** kernel, const void* stub) {
  return call(__func__, [&] { at(kernel) = find_function(stub).host_stub; });
}

CUDA_API cudaError_t cudaLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments,
                                      std::size_t shared_bytes, cudaStream_t stream) {
  return launch(__func__, stub, {grid, block, shared_bytes, stream}, arguments, false);
}

CUDA_API cudaError_t cudaLaunchCooperativeKernel(const void* stub, dim3 grid, dim3 block, void** arguments,
                                                 std::size_t shared_bytes, cudaStream_t stream) {
  return launch(__func__, stub, {grid, block, shared_bytes, stream}, arguments, true);
}

CUDA_API cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* how, const void* stub, void** arguments) {
  if (how == nullptr) return query(__func__, [] { throw Refusal{cudaErrorInvalidValue}; });
  bool cooperative = false;
  for (const auto& [attribute, padding, value] : std::span(how->attrs, how->numAttrs)) {
    if (attribute == cudaLaunchAttributeCooperative) cooperative = value.cooperative != 0;
    if (attribute == cudaLaunchAttributeProgrammaticEvent) stop_uncovered(__func__, " with a programmatic event");
    if (attribute == cudaLaunchAttributeClusterDimension &&
        value.clusterDim.x * value.clusterDim.y * value.clusterDim.z > 1) {
      stop_uncovered(__func__, " with clusters of blocks");
    }
  }
  return launch(__func__, stub, {how->gridDim, how->blockDim, how->dynamicSmemBytes, how->stream}, arguments,
                cooperative);
}

CUDA_API cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* stub) {
  return call(__func__, [&] {
    const Function& function = find_function(stub);
    at(attributes) = {.sharedSizeBytes = function.resources.static_shared_bytes,
                      .constSizeBytes = function.constant_bytes,
                      .localSizeBytes = function.resources.local_bytes,
                      .maxThreadsPerBlock = static_cast<int>(most_threads(function)),
                      .numRegs = static_cast<int>(function.resources.registers),
                      .ptxVersion = function.ptx_target,
                      .binaryVersion = device().compute_capability(),
                      .maxDynamicSharedSizeBytes = static_cast<int>(most_dynamic_shared_bytes(function)),
                      .preferredShmemCarveout = function.shared_carveout};
  });
}

CUDA_API cudaError_t cudaFuncSetAttribute(const void* stub, cudaFuncAttribute attribute, int value) {
  return call(__func__, [&] {
    Function& function = find_function(stub);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      const std::uint64_t total = std::uint64_t{function.resources.static_shared_bytes} + value;
      require(value >= 0 && total <= device().gpu.architecture.max_shared_bytes_per_block);
      function.bounds.max_dynamic_shared_bytes = value;
    } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
      require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
      function.shared_carveout = value;
    } else {
      stop_uncovered("cudaFuncSetAttribute", " for clusters of blocks");
    }
  });
}

CUDA_API cudaError_t cudaFuncSetCacheConfig(const void* stub, cudaFuncCache /*split*/) {
  return call(__func__, [&] { find_function(stub); });
}

CUDA_API cudaError_t cudaFuncSetSharedMemConfig(const void* stub, cudaSharedMemConfig /*banks*/) {
  return call(__func__, [&] { find_function(stub); });
}

CUDA_API cudaError_t cudaFuncGetName(const char** name, const void* stub) {
  return call(__func__, [&] { at(name) = find_function(stub).mangled_name.c_str(); });
}

CUDA_API cudaError_t cudaFuncGetParamInfo(const void* stub, std::size_t index, std::size_t* offset, std::size_t* size) {
  return call(__func__, [&] {
    const auto& parameters = find_function(stub).parameters;
    require(index < parameters.size());
    set_if_wanted(offset, parameters[index].offset);
    set_if_wanted(size, parameters[index].size);
  });
}

CUDA_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* stub, int threads,
                                                                   std::size_t shared_bytes) {
  return call(__func__, [&] {
    require(threads > 0);
    at(blocks) = static_cast<int>(resident_blocks(find_function(stub), threads, shared_bytes));
  });
}

CUDA_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* stub, int threads,
                                                                            std::size_t shared_bytes,
                                                                            unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, stub, threads, shared_bytes);
}

CUDA_API cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(std::size_t* bytes, const void* stub, int blocks,
                                                               int threads) {
  return call(__func__, [&] {
    const Function& function = find_function(stub);
    const auto fits = [&](std::size_t shared) {
      return static_cast<int>(resident_blocks(function, threads, shared)) >= blocks;
    };
    require(blocks > 0 && threads > 0 && fits(0));
    at(bytes) = 0;
    for (std::size_t step = std::bit_floor(most_dynamic_shared_bytes(function)); step > 0; step /= 2) {
      if (fits(*bytes + step)) *bytes += step;
    }
  });
}

PER_THREAD_TWIN(__cudaLaunchKernel_ptsz, cudaLaunchKernel)
PER_THREAD_TWIN(cudaLaunchCooperativeKernel_ptsz, cudaLaunchCooperativeKernel)
PER_THREAD_TWIN(cudaLaunchKernelExC_ptsz, cudaLaunchKernelExC)
PER_THREAD_TWIN(cudaLaunchKernel_ptsz, cudaLaunchKernel)
SECOND_NAME(__cudaLaunchKernel, cudaLaunchKernel)

}  // namespace warpgauge::standin
