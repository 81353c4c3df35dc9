#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/dim3.hpp"
#include "gpus/gpu.hpp"

namespace warpgauge {

// What the compiler gave a kernel.
struct KernelResources {
  std::uint32_t registers = 0;  // per thread
  std::uint32_t static_shared_bytes = 0;
  std::uint32_t local_bytes = 0;  // per thread: stack and spills

  auto operator<=>(const KernelResources&) const = default;
};

enum class OccupancyLimit : std::uint8_t { warps, blocks, registers, shared_memory };

struct Occupancy {
  std::uint32_t blocks_per_sm = 0;
  double fraction = 0;  // of the warps that a multiprocessor can hold
  OccupancyLimit limit = OccupancyLimit::warps;
  double waves = 0;  // the grid over the blocks that the whole card holds at once
};

Occupancy occupancy_of(const Gpu& gpu, const LaunchShape& shape, const KernelResources& resources);

const char* name_of(OccupancyLimit limit);

// What a kernel declares or a program sets, beyond its resources. 0 means the card's default.
struct LaunchBounds {
  std::uint32_t max_threads = 0;               // __launch_bounds__
  std::uint32_t max_dynamic_shared_bytes = 0;  // cudaFuncAttributeMaxDynamicSharedMemorySize
  bool cooperative = false;
};

struct BrokenLimit {
  enum class Kind : std::uint8_t { shape, registers, shared_memory, residency } kind;
  std::string cause;  // which limit, and by how much
  std::string fix;
};

// Why this card refuses the launch, if it does.
std::optional<BrokenLimit> check_launch(const Gpu& gpu, const LaunchShape& shape, const KernelResources& resources,
                                        const LaunchBounds& bounds);

Dim3 max_grid(const Architecture& architecture);
Dim3 max_block(const Architecture& architecture);
std::uint32_t default_shared_bytes_per_block(const Architecture& architecture);

}  // namespace warpgauge
