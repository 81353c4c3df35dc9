#pragma once

#include <optional>

#include "base/statistics.hpp"
#include "base/units.hpp"
#include "gpus/occupancy.hpp"
#include "record/counts.hpp"

namespace warpgauge {

WARPGAUGE_FIELDS(Dim3, x, y, z)
WARPGAUGE_FIELDS(LaunchShape, grid, block, dynamic_shared_bytes)
WARPGAUGE_FIELDS(Summary, count, mean, min, max, squares)
WARPGAUGE_FIELDS(KernelResources, registers, static_shared_bytes, local_bytes)
WARPGAUGE_NAMES(OccupancyLimit, "warps", "blocks", "registers", "shared_memory")
WARPGAUGE_FIELDS(Occupancy, blocks_per_sm, fraction, limit, waves)

// The launches of one function with one shape on one card.
struct LaunchGroup {
  std::string mangled_name;
  std::uint32_t gpu = 0;  // in Record::gpus
  LaunchShape shape;
  bool mixed_shapes = false;  // the kernel had too many shapes: this group holds the rest, and `shape` is one of them
  KernelResources resources;
  Occupancy occupancy;

  Seconds first_seconds = 0;  // the first launch, which meets cold caches
  Summary later_seconds;
  std::uint64_t graph_launches = 0;

  // Launches that came too late to keep the GPU busy although the host did little else, and the idle time before them.
  std::uint64_t starved_launches = 0;
  Seconds starved_seconds = 0;

  std::optional<KernelProfile> profile;
  std::vector<std::uint64_t> sampled_launches;  // which launches the profile comes from, from 1; empty for all
  std::string why_no_profile;

  // An emulated library call has none.
  bool has_shape() const { return shape != LaunchShape{} || resources.registers != 0; }
  std::uint64_t launches() const { return later_seconds.count + 1; }
  Seconds total_seconds() const { return first_seconds + later_seconds.total(); }
  Seconds mean_seconds() const { return total_seconds() / static_cast<double>(launches()); }
};
WARPGAUGE_FIELDS(LaunchGroup, mangled_name, gpu, shape, mixed_shapes, resources, occupancy, first_seconds,
                 later_seconds, graph_launches, starved_launches, starved_seconds, profile, sampled_launches,
                 why_no_profile)

// The resource that a kernel comes closest to using up.
struct KernelLimit {
  std::string resource;  // completes "14% of ...": "what the memory can deliver"
  double fraction = 0;
  bool reached = false;  // close enough that there is no advice to give
};
WARPGAUGE_FIELDS(KernelLimit, resource, fraction, reached)

// What ptxas makes of a function's PTX for one architecture.
struct KernelBuild {
  std::string mangled_name;
  int compute_capability = 0;
  KernelResources resources;
  std::uint32_t spill_store_bytes = 0, spill_load_bytes = 0;
  std::string problem;  // why it makes nothing
};
WARPGAUGE_FIELDS(KernelBuild, mangled_name, compute_capability, resources, spill_store_bytes, spill_load_bytes, problem)

// On a card that drives a display, a launch is ended after this long.
inline constexpr Seconds display_watchdog = 2;

struct Kernel {
  std::string name;  // without its parameters
  std::uint64_t launches = 0;
  Seconds seconds = 0;  // the mean of all launches
  Seconds first_seconds = 0;
  Summary later_seconds;
  std::uint32_t registers = 0;  // these two are of the first group
  double occupancy = 0;
  std::optional<Counts> counts;  // means per launch, over the groups that have a profile
  std::optional<KernelLimit> limit;

  bool library = false;      // cuBLAS, PyTorch, CUB and the like: its launch shape is not the user's to change
  bool debug_build = false;  // compiled with -G
  Location launched_at;
  std::vector<LaunchGroup> groups;  // never empty; the most time first
  std::vector<KernelBuild> builds;  // by rising architecture; empty without PTX or ptxas

  Seconds total_seconds() const { return seconds * static_cast<double>(launches); }
};
WARPGAUGE_FIELDS(Kernel, name, launches, seconds, first_seconds, later_seconds, registers, occupancy, counts, limit,
                 library, debug_build, launched_at, groups, builds)

// Apart from Kernel, since a kernel that crashes the GPU leaves no time.
struct FaultyKernel {
  std::string name;
  std::vector<KernelFault> faults;
};
WARPGAUGE_FIELDS(FaultyKernel, name, faults)

}  // namespace warpgauge
