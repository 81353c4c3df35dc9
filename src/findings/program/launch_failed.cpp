#include <fmt/core.h>

#include "base/text.hpp"
#include "findings/program/rules.hpp"

namespace warpgauge::findings {
namespace {

struct Explanation {
  std::string cause, fix;
};

constexpr const char* check_errors = "Check what each CUDA call returns, and cudaGetLastError() after each launch.";

// The driver reports one largest block for a kernel, whether its registers or its __launch_bounds__ set it.
std::optional<BrokenLimit> broken_limit(const Gpu& gpu, const FailedLaunch& launch) {
  LaunchBounds without_bound = launch.bounds;
  without_bound.max_threads = 0;
  const auto broken = check_launch(gpu, launch.shape, launch.resources, without_bound);
  return broken ? broken : check_launch(gpu, launch.shape, launch.resources, launch.bounds);
}

Explanation out_of_memory(const Gpu& gpu, const Failure& failure) {
  const auto asked = static_cast<double>(failure.requested_bytes), held = static_cast<double>(failure.allocated_bytes);
  const auto memory = static_cast<double>(gpu.memory_bytes);
  const std::string sizes = fmt::format("it asked for {} with {} already held, on a card with {}", format_bytes(asked),
                                        format_bytes(held), format_bytes(memory));
  if (asked + held <= memory) {
    return {sizes + "; the context or other programs have the rest",
            "Free the card's memory, or work in smaller pieces."};
  }
  return {fmt::format("{}: {} too much", sizes, format_bytes(asked + held - memory)),
          "Work through the data in pieces that fit, and check what the allocation returns."};
}

Explanation explain(const Gpu& gpu, const Failure& failure) {
  const std::string error = lowercase(failure.error);
  if (is_kernel_error(failure.error)) {
    return {fmt::format("a kernel crashed{}, so every later call failed too",
                        failure.kernel.empty() ? "" : " (this was the last one launched)"),
            "Run with --emulate to find the thread and the line, and check its indices and pointers."};
  }
  if (contains(error, "nokernelimage") || contains(error, "no_binary")) {
    const int capability = gpu.architecture.compute_capability;
    return {fmt::format("the program holds no code that a card of compute capability {}.{} can run", capability / 10,
                        capability % 10),
            fmt::format("Build with -arch=sm_{0}, or in CMake with -DCMAKE_CUDA_ARCHITECTURES={0}.", capability)};
  }
  if (const auto broken = failure.launch ? broken_limit(gpu, *failure.launch) : std::nullopt) {
    return {broken->cause, broken->fix + " Check cudaGetLastError() after each launch."};
  }
  const bool device_allocation = !contains(failure.call, "Host") && failure.requested_bytes != 0;
  if (device_allocation && contains(error, "memory")) return out_of_memory(gpu, failure);
  if (contains(error, "ready"))
    return {"the work had not finished", "Call cudaEventSynchronize on the later event first."};
  return {"", check_errors};
}

// Its own finding has the thread and the line.
bool is_explained_by_emulator(const Record& record, const Failure& failure) {
  return is_kernel_error(failure.error) &&
         std::ranges::count(record.faulty_kernels, failure.kernel, &FaultyKernel::name) != 0;
}

}  // namespace

Findings launch_failed(const Record& record) {
  Findings findings;
  for (const Failure& failure : record.failures) {
    if (failure.gpu >= record.gpus.size() || is_explained_by_emulator(record, failure)) continue;
    const auto [cause, fix] = explain(record.gpus[failure.gpu], failure);
    const std::string times = failure.count > 1 ? fmt::format(" {} times", format_count(failure.count)) : "";
    const std::string what =
        failure.launch ? fmt::format("The launch failed{} ({}), and the kernel never ran", times, failure.error)
                       : fmt::format("{} failed{} ({})", failure.call, times, failure.error);
    findings.push_back({"launch-failed", failure.kernel, failure.location,
                        fmt::format("{}{}{}.", what, cause.empty() ? "" : ": ", cause), fix, 0, true});
  }
  return findings;
}

}  // namespace warpgauge::findings
