#include "tracer/launches.hpp"

#include <bit>
#include <mutex>
#include <span>
#include <unordered_map>

#include "tracer/devices.hpp"
#include "tracer/own_work.hpp"
#include "tracer/sampling.hpp"
#include "tracer/streams.hpp"

namespace warpgauge::tracer {
namespace {

struct KnownKernel {
  std::uint64_t launches = 0;
  std::uint32_t local_bytes = 0;
};

struct Kernels {
  std::mutex mutex;
  std::unordered_map<events::TextId, KnownKernel> by_name;
};

template <class Parameters>
LaunchShape shape_of(const Parameters& given) {
  return {{given.gridDimX, given.gridDimY, given.gridDimZ},
          {given.blockDimX, given.blockDimY, given.blockDimZ},
          given.sharedMemBytes};
}

std::uint32_t attribute_of(CUfunction function, CUfunction_attribute name) {
  int value = 0;
  if (driver().cuFuncGetAttribute(&value, name, function) != CUDA_SUCCESS) {
    driver().cuKernelGetAttribute(&value, name, reinterpret_cast<CUkernel>(function),
                                  static_cast<CUdevice>(current_device()));
  }
  return value;
}

template <class Parameters>
void note_refusal(const Arguments& arguments, const Parameters& given, std::size_t Parameters::* shared_bytes,
                  OpenCall& open) {
  if (arguments.status() == cudaSuccess || open.failed_launch) return;
  const auto dim = [](const dim3& size) { return Dim3{size.x, size.y, size.z}; };
  open.failed_launch = {{dim(given.gridDim), dim(given.blockDim), static_cast<std::uint32_t>(given.*shared_bytes)}};
  if (arguments.data.symbolName != nullptr) open.call.kernel = probe::intern(arguments.data.symbolName);
}

// Returns whether the work will run now, and not go into a graph.
bool enqueue(CUstream stream, OpenCall& open) {
  if (is_capturing(stream)) {
    open.call.kind = events::CallKind::other;
    return false;
  }
  note_stream(stream);
  return true;
}

}  // namespace

Launch plain_launch(const Arguments& arguments) {
  const auto& given = arguments.as<cuLaunchKernel_params>();
  return {given.f, shape_of(given), arguments.stream(given.hStream), given.kernelParams, given.extra, false};
}

Launch cooperative_launch(const Arguments& arguments) {
  const auto& given = arguments.as<cuLaunchCooperativeKernel_params>();
  return {given.f, shape_of(given), arguments.stream(given.hStream), given.kernelParams, nullptr, true};
}

Launch extended_launch(const Arguments& arguments) {
  const auto& given = arguments.as<cuLaunchKernelEx_params>();
  const CUlaunchConfig config = given.config != nullptr ? *given.config : CUlaunchConfig{};
  const bool cooperative = std::ranges::any_of(std::span(config.attrs, config.numAttrs), [](const auto& attribute) {
    return attribute.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE && attribute.value.cooperative != 0;
  });
  return {given.f, shape_of(config), arguments.stream(config.hStream), given.kernelParams, given.extra, cooperative};
}

void launch_begins(const Launch& launch, const char* kernel, OpenCall& open) {
  if (kernel == nullptr || launch.function == nullptr) return;
  open.call.kernel = probe::intern(kernel);
  {
    auto& kernels = lasting<Kernels>();
    const std::lock_guard guard(kernels.mutex);
    open.milestone = std::has_single_bit(++kernels.by_name[open.call.kernel].launches);
  }
  if (enqueue(launch.stream, open)) consider_sampling(launch, kernel, open.call);
}

void launch_returns(const Launch& launch, bool failed, OpenCall& open) {
  if (open.call.kernel == 0) return;
  const OwnCalls own;
  const auto attribute = [&](CUfunction_attribute name) { return attribute_of(launch.function, name); };
  const std::uint32_t local_bytes = attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
  if (failed) {
    open.failed_launch = {
        launch.shape,
        {attribute(CU_FUNC_ATTRIBUTE_NUM_REGS), attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES), local_bytes},
        {attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK), attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES),
         launch.cooperative}};
  }
  auto& kernels = lasting<Kernels>();
  const std::lock_guard guard(kernels.mutex);
  kernels.by_name[open.call.kernel].local_bytes = local_bytes;
}

void after_runtime_launch(const Arguments& arguments, OpenCall& open) {
  note_refusal(arguments, arguments.as<cudaLaunchKernel_v7000_params>(), &cudaLaunchKernel_v7000_params::sharedMem,
               open);
}

void after_extended_runtime_launch(const Arguments& arguments, OpenCall& open) {
  const cudaLaunchConfig_t* config = arguments.as<cudaLaunchKernelExC_v11060_params>().config;
  if (config != nullptr) note_refusal(arguments, *config, &cudaLaunchConfig_t::dynamicSmemBytes, open);
}

void before_graph_launch(const Arguments& arguments, OpenCall& open) {
  enqueue(arguments.stream(arguments.as<cuGraphLaunch_params>().hStream), open);
}

std::uint32_t local_bytes_of(events::TextId kernel) {
  auto& kernels = lasting<Kernels>();
  const std::lock_guard guard(kernels.mutex);
  return kernels.by_name[kernel].local_bytes;
}

}  // namespace warpgauge::tracer
