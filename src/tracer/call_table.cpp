#include "tracer/call_table.hpp"

#include <fnmatch.h>

#include "base/text.hpp"
#include "tracer/activity.hpp"
#include "tracer/event_times.hpp"
#include "tracer/images.hpp"
#include "tracer/launches.hpp"
#include "tracer/streams.hpp"

namespace warpgauge::tracer {
namespace {

using events::CallKind;

struct KindRule {
  const char* pattern;
  CallKind kind;
};

// The first that matches holds. The patterns leave out "cu" and "cuda".
constexpr auto kind_rules = std::to_array<KindRule>({
    {"Launch@(Kernel|CooperativeKernel)*|GraphLaunch", CallKind::launch},
    {"Memcpy*Async", CallKind::queued_copy},
    {"Memcpy*", CallKind::copy},
    {"Memset*", CallKind::fill},
    {"*Synchronize", CallKind::wait},
    {"EventElapsedTime", CallKind::event_time},
    {"MallocHost|HostAlloc|HostRegister|MemAllocHost|MemHostAlloc|MemHostRegister", CallKind::allocate_pinned},
    {"MallocManaged|MemAllocManaged", CallKind::allocate_managed},
    {"Malloc*|MemAlloc*|MemCreate", CallKind::allocate_device},
    {"Free*|HostUnregister|MemFree*|MemHostUnregister|MemRelease", CallKind::release},
    {"CtxCreate|DevicePrimaryCtxRetain", CallKind::startup},
    {"CtxDestroy|DevicePrimaryCtx@(Release|Reset)|DeviceReset", CallKind::shutdown},
    {"ModuleLoad*|LibraryLoad*|Link@(Add*|Complete)", CallKind::load_module},
});

// Runtime calls that frameworks make many times a launch, or that answer with an error in the ordinary course.
constexpr const char* untraced_runtime =
    "GetDevice|GetDeviceCount|GetLastError|PeekAtLastError|GetError*|*Query|StreamIsCapturing|StreamGet*|"
    "PointerGetAttributes|DeviceGetAttribute|FuncGetAttributes|Occupancy*|GetDriverEntryPoint*|*GetVersion|"
    "CreateChannelDesc|GetExportTable|ThreadExchangeStreamCaptureMode";

// Driver calls of no special kind that can still take long.
constexpr const char* slow_driver = "GraphInstantiate*|GraphUpload|MemMap|MemUnmap|MemSetAccess|MemPrefetchAsync";

// The calls of a family start with the same parameters, whatever follows them.
struct AllocationParameters {
  std::uint64_t* result;
  std::size_t bytes;
};
struct CopyParameters {
  std::uint64_t destination, source, bytes;
};

void allocated(const Arguments& arguments, OpenCall& open) {
  const auto& given = arguments.as<AllocationParameters>();
  open.call.bytes = given.bytes;
  if (arguments.status() == CUDA_SUCCESS) open.call.address = *given.result;
}

void allocated_pitch(const Arguments& arguments, OpenCall& open) {
  const auto& given = arguments.as<cuMemAllocPitch_v2_params>();
  const bool made = arguments.status() == CUDA_SUCCESS;
  open.call.bytes = (made ? *given.pPitch : given.WidthInBytes) * given.Height;
  if (made) open.call.address = *given.dptr;
}

void released(const Arguments& arguments, OpenCall& open) { open.call.address = arguments.as<std::uint64_t>(); }

void before_context_ends(const Arguments& /*arguments*/, OpenCall& /*open*/) { flush_activity(); }

// Where the direction is not given, the two ends together stand for the host's buffer.
template <bool Destination, bool Source>
void copied(const Arguments& arguments, OpenCall& open) {
  const auto& [destination, source, bytes] = arguments.as<CopyParameters>();
  open.call.address = (Destination ? destination : 0) + (Source ? source : 0);
  open.call.bytes = bytes;
}

struct HookRule {
  const char* pattern;
  Hook before, after;
};

constexpr auto driver_hooks = std::to_array<HookRule>({
    {"LaunchKernel", before_launch<plain_launch>, after_launch<plain_launch>},
    {"LaunchKernelEx", before_launch<extended_launch>, after_launch<extended_launch>},
    {"LaunchCooperativeKernel", before_launch<cooperative_launch>, after_launch<cooperative_launch>},
    {"GraphLaunch", before_graph_launch, nullptr},
    {"MemAllocPitch", nullptr, allocated_pitch},
    {"MemAlloc*|MemHostAlloc|MemCreate", nullptr, allocated},
    {"MemFree*|MemRelease", nullptr, released},
    {"MemcpyHtoD?(Async)", nullptr, copied<false, true>},
    {"MemcpyDtoH?(Async)", nullptr, copied<true, false>},
    {"Memcpy?(Async)", nullptr, copied<true, true>},
    {"StreamBeginCapture*", capture_begins, capture_begun},
    {"StreamEndCapture", nullptr, capture_ended},
    {"StreamDestroy", stream_destroyed, nullptr},
    {"EventRecord*", nullptr, event_recorded},
    {"EventDestroy", event_destroyed, nullptr},
    {"EventElapsedTime", nullptr, correct_elapsed_time},
    {"LibraryLoadData", nullptr, library_loaded},
    {"ModuleLoad@(Data|DataEx|FatBinary)", nullptr, module_loaded},
    {"Library@(GetKernel|GetModule)|KernelGetFunction|ModuleGetFunction", nullptr, handle_derived},
});

bool fits(const char* alternatives, const std::string& name) {
  return fnmatch((std::string("@(") + alternatives + ")").c_str(), name.c_str(), FNM_EXTMATCH) == 0;
}

}  // namespace

TracedCall describe_call(CUpti_CallbackDomain domain, std::string_view cupti_name) {
  const bool runtime = domain == CUPTI_CB_DOMAIN_RUNTIME_API;
  const std::string_view prefix = runtime ? "cuda" : "cu";
  if (!cupti_name.starts_with(prefix)) return {};
  TracedCall traced{.name = std::string(cupti_name.substr(0, cupti_name.find('_'))),
                    .per_thread_stream = contains(cupti_name, "_pt")};
  const std::string name = traced.name.substr(prefix.size());
  const auto kind = std::ranges::find_if(kind_rules, [&](const KindRule& rule) { return fits(rule.pattern, name); });
  if (kind != kind_rules.end()) traced.kind = kind->kind;
  if (runtime && fits("Launch?(Cooperative)Kernel", name)) traced.after = after_runtime_launch;
  if (runtime && name == "LaunchKernelExC") traced.after = after_extended_runtime_launch;
  if (runtime && name == "DeviceReset") traced.before = before_context_ends;
  if (runtime) return fits(untraced_runtime, name) ? TracedCall{} : traced;

  const auto hook = std::ranges::find_if(driver_hooks, [&](const HookRule& rule) { return fits(rule.pattern, name); });
  if (hook != driver_hooks.end()) {
    traced.before = hook->before;
    traced.after = hook->after;
  }
  traced.silent = kind == kind_rules.end() && !fits(slow_driver, name);
  return traced.silent && hook == driver_hooks.end() ? TracedCall{} : traced;
}

}  // namespace warpgauge::tracer
