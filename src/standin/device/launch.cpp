// Kernels: executed by the emulator or by a library's host code, and timed by the model.

#include <dlfcn.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "base/error.hpp"
#include "counts/counter.hpp"
#include "model/host_costs.hpp"
#include "record/names.hpp"
#include "standin/device/kernel_view.hpp"
#include "standin/device/modules.hpp"
#include "standin/device/work.hpp"

namespace warpgauge::standin {
namespace {

constexpr Seconds sample_budget = 0.25;
constexpr double most_flops_when_sampling = 5e9;
constexpr int first_with_concurrent_kernels = 20, first_with_cooperative_launch = 60;

cudaError_t error_for(const BrokenLimit& broken, const Launch& launch) {
  switch (broken.kind) {
    case BrokenLimit::Kind::registers: return cudaErrorLaunchOutOfResources;
    case BrokenLimit::Kind::residency: return cudaErrorCooperativeLaunchTooLarge;
    case BrokenLimit::Kind::shared_memory: return cudaErrorInvalidValue;
    case BrokenLimit::Kind::shape: break;
  }
  // Only CUDA 12 has a separate error for a shape that is beyond the card.
  const bool cuda12 = dlopen("libcudart.so.12", RTLD_LAZY | RTLD_NOLOAD) != nullptr;
  const LaunchShape alone{launch.shape.grid, launch.shape.block};
  return cuda12 && check_launch(device().gpu, alone, {}, {}) ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue;
}

cudaError_t error_for(const emulator::Kernel& kernel, const emulator::Fault& fault) {
  switch (fault.kind) {
    case emulator::FaultKind::uncovered:
      throw Error("The run stopped in {}: {}.", function_name(kernel.function->name),
                  emulator::describe(kernel, fault));
    case emulator::FaultKind::assertion: std::fprintf(stderr, "%s\n", fault.detail.c_str()); return cudaErrorAssert;
    case emulator::FaultKind::misaligned: return cudaErrorMisalignedAddress;
    case emulator::FaultKind::trap: return cudaErrorLaunchFailure;
    case emulator::FaultKind::deadlock: return cudaErrorLaunchTimeout;
    default: return cudaErrorIllegalAddress;
  }
}

// The part of the card that a kernel keeps from those of other streams.
double share_of_card(const Prediction& prediction, double waves) {
  if (device().compute_capability() < first_with_concurrent_kernels) return 1;
  double share = waves;
  for (const Resource resource : {Resource::dram, Resource::l2, Resource::l1, Resource::issue, Resource::fp32,
                                  Resource::fp64, Resource::integer, Resource::special, Resource::tensor}) {
    share = std::max(share, prediction.share(resource));
  }
  return std::min(share, 1.0);
}

Nanoseconds schedule(events::Kernel event, const Prediction& prediction, double waves, const Slot& slot) {
  const Nanoseconds held = to_nanoseconds(prediction.seconds * share_of_card(prediction, waves));
  const Nanoseconds start = device().timeline.multiprocessors.reserve(slot.earliest(), held);
  event.run = slot.execution(start, to_nanoseconds(prediction.seconds));
  event.from_graph = slot.from_graph;
  probe::send(event);
  return event.run.end;
}

Nanoseconds schedule(const Launch& launch, const std::optional<KernelProfile>& profile, Seconds slept,
                     const Slot& slot) {
  const Function& function = *launch.function;
  Prediction prediction = profile ? predict_launch(device().gpu, launch.shape, function.resources, *profile)
                                  : Prediction{host_costs.empty_kernel};
  const double waves = occupancy_of(device().gpu, launch.shape, function.resources).waves;
  prediction.seconds += slept * std::ceil(waves);
  return schedule({.name = function.name, .shape = launch.shape, .resources = function.resources}, prediction, waves,
                  slot);
}

CountedLaunch emulate(const Launch& launch, KernelView& view) {
  Device& card = device();
  Function& function = *launch.function;
  if (!function.counter) function.counter = std::make_shared<KernelCounter>(*function.kernel);

  bool shows_progress = false;
  emulator::LaunchOptions options{.cooperative = launch.cooperative,
                                  .multiprocessors = card.gpu.multiprocessors,
                                  .clock_hertz = card.gpu.clock_hz,
                                  .cancel = &view.cancel};
  options.progress = [&](std::uint64_t blocks) {
    shows_progress = true;
    probe::show_progress(bare_name(function_name(function.mangled_name)), blocks, launch.shape.grid.volume());
    if (probe::interrupted()) view.cancel = true;
  };
  const auto budget = card.sampling && !launch.cooperative ? std::optional(sample_budget) : std::nullopt;
  const Nanoseconds start = probe::real_now();
  CountedLaunch counted = function.counter->launch(launch.shape, launch.arguments, view, view, options, budget);
  card.emulation_wall += probe::real_now() - start;
  card.emulation_cpu += to_nanoseconds(counted.result.cpu_seconds);
  if (shows_progress) probe::show_progress("", 0, 0);
  return counted;
}

// A kernel that sleeps, or watches a clock, takes that long on any card. If it may be polling for another thread,
// though, its sleep says only how the emulator happened to order them.
Seconds time_asleep(const Function& function, const emulator::LaunchResult& result) {
  const auto polls = [](const emulator::InstructionSite& site) {
    const ptx::Instruction& step = *site.instruction;
    if (step.opcode == ptx::Opcode::atom || step.opcode == ptx::Opcode::mbarrier) return true;
    return step.opcode == ptx::Opcode::ld &&
           (step.has("volatile") || step.has("relaxed") || step.has("acquire") || step.has("cg") || step.has("cv"));
  };
  if (result.waited_nanoseconds == 0 || std::ranges::any_of(function.kernel->instructions, polls)) return 0;
  return to_seconds(static_cast<Nanoseconds>(result.waited_nanoseconds));
}

// The error with which the card would have ended the launch.
cudaError_t verdict(const Function& function, const KernelView& view, CountedLaunch& counted) {
  if (counted.result.fault) return error_for(*function.kernel, *counted.result.fault);
  if (view.made_wild_access()) {
    if (!counted.profile) counted.why_no_profile = "an illegal address ended the launch";
    return cudaErrorIllegalAddress;
  }
  if (!view.made_bad_free()) return cudaSuccess;
  counted.faults.push_back(
      {"launch-failed", {}, "It freed a pointer that malloc had not given it, or freed one twice."});
  return cudaErrorLaunchFailure;
}

// The heap costs nothing until it is touched, but would be the "nearest allocation" of kernels that have no use for it.
void provide_heap(const Function& function) {
  if (function.uses_heap && !device().heap) device().resize_heap(device().limits[cudaLimitMallocHeapSize]);
}

KernelProfile profile_of(const LibraryCall& call) {
  KernelProfile profile{{.dram_read_bytes = call.read_bytes, .dram_write_bytes = call.written_bytes}};
  Counts& counts = profile.counts;
  switch (call.precision) {
    case Precision::fp16: counts.fp16_flops = call.flops; break;
    case Precision::tf32: counts.tensor_flops = call.flops; break;
    case Precision::fp32: counts.fp32_flops = call.flops; break;
    case Precision::fp64: counts.fp64_flops = call.flops; break;
  }
  return profile;
}

}  // namespace

Launch make_launch(const void* host_stub, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                   bool cooperative) {
  Function& function = find_function(host_stub);
  const auto shared = static_cast<std::uint32_t>(std::min<std::size_t>(shared_bytes, UINT32_MAX));
  Launch launch{&function, {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared}, {}, cooperative};
  LaunchBounds bounds = function.bounds;
  bounds.cooperative = cooperative;

  Call& call = current_call();
  call.event.kernel = function.name;
  require(!cooperative || device().compute_capability() >= first_with_cooperative_launch, cudaErrorNotSupported);
  if (const auto broken = check_launch(device().gpu, launch.shape, function.resources, bounds)) {
    call.failure = {.kernel = function.name, .is_launch = true, .launch = {launch.shape, function.resources, bounds}};
    throw Refusal{error_for(*broken, launch)};
  }
  launch.arguments.resize(function.parameter_bytes);
  for (const auto& [offset, size] : function.parameters) {
    require(arguments != nullptr && *arguments != nullptr);
    std::memcpy(launch.arguments.data() + offset, *arguments++, size);
  }
  return launch;
}

Nanoseconds perform(const Launch& launch, const Slot& slot) {
  Device& card = device();
  const Function& function = *launch.function;
  LaunchHistory& history = card.log.history(function.name, launch.shape);
  // Results are void once blocks have been skipped, so repeats of such a launch run ever more rarely.
  if (history.cut_short && !std::has_single_bit(history.launches + 1)) {
    ++history.launches;
    return schedule(launch, history.mean, 0, slot);
  }
  provide_heap(function);
  KernelView view(slot.earliest());
  CountedLaunch counted = emulate(launch, view);
  const cudaError_t error = verdict(function, view, counted);
  const bool whole = counted.result.blocks_completed == launch.shape.grid.volume();
  if (!whole && error == cudaSuccess && !counted.result.cancelled) {
    note_results_void();
    history.cut_short = true;
    history.sampled_launches.push_back(history.launches + 1);
  }
  const Nanoseconds end = schedule(launch, counted.profile, time_asleep(function, counted.result), slot);
  card.log.add(function.name, launch.shape, {std::move(counted.profile), counted.why_no_profile, counted.faults});
  if (error != cudaSuccess) card.pending = {error, end, function.name};
  end_if_interrupted();
  return end;
}

Nanoseconds perform(const LibraryCall& call, const Slot& slot) {
  Device& card = device();
  std::vector<KernelFault> faults;
  try {
    card.sampling&& call.flops > most_flops_when_sampling ? note_results_void() : call.compute();
  } catch (const OutOfBounds& fault) {
    faults.push_back({"out-of-bounds", {}, fault.evidence});
  }
  end_if_interrupted();
  const events::TextId name = probe::intern(call.name);
  const double bytes = call.read_bytes + call.written_bytes;
  const Prediction prediction = predict_library_call(card.gpu, call.flops, call.precision, bytes);
  const Nanoseconds end = schedule({.name = name, .from_library = true}, prediction, 0, slot);
  card.log.add(name, {}, {profile_of(call), "", faults});
  if (!faults.empty()) card.pending = {cudaErrorIllegalAddress, end, name};
  return end;
}

}  // namespace warpgauge::standin
