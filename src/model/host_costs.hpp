#pragma once

// What CUDA costs outside kernels. The stand-in advances the program's clocks by these, and findings are priced by
// them.

#include "gpus/gpu.hpp"
#include "record/host.hpp"

namespace warpgauge {

struct HostCosts {
  Seconds context_creation = 0.2;
  Seconds launch_call = 3.8e-6;    // the host's time in a launch
  Seconds launch_latency = 2e-6;   // from there until an idle GPU starts
  Seconds between_kernels = 1e-6;  // the least gap between two queued kernels
  Seconds empty_kernel = empty_kernel_seconds;
  Seconds wait_latency = 2.5e-6;  // from the end of the work until a waiting host goes on
  Seconds other_call = 0.4e-6;
  Seconds tracing_a_call = 1.5e-6;  // what a traced launch costs more than an untraced one
};

inline constexpr HostCosts host_costs;

Seconds copy_seconds(const Gpu& gpu, Direction direction, MemoryKind memory, double bytes);

// For pinned memory this is the cost of pinning it.
Seconds allocation_seconds(MemoryKind memory, double bytes);
Seconds release_seconds(MemoryKind memory, double bytes);

}  // namespace warpgauge
