#include "emulator/launch.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "emulator/run/crew.hpp"

namespace warpgauge::emulator {
namespace {

constexpr u64 most_threads = 1024, most_rows = 65535, most_shared_bytes = 1 << 24;
constexpr Address grid_workspace_address = Address{0x7C} << 56;
constexpr u32 grid_workspace_bytes = 64;

void check(const Kernel& kernel, const LaunchShape& shape, std::size_t argument_bytes, const LaunchOptions& options) {
  const std::string& name = kernel.function->name;
  const auto& [grid, block, shared_bytes] = shape;
  if (argument_bytes < kernel.function->parameter_bytes) {
    throw Error("{} takes {} bytes of arguments but was given {}", name, kernel.function->parameter_bytes,
                argument_bytes);
  }
  if (std::max({block.x, block.y, block.z}) > most_threads || block.volume() == 0 || block.volume() > most_threads) {
    throw Error("{} cannot have blocks of {}x{}x{} threads; 1 to {} fit", name, block.x, block.y, block.z,
                most_threads);
  }
  if (std::max(grid.y, grid.z) > most_rows || grid.volume() == 0) {
    throw Error("{} cannot have a grid of {}x{}x{} blocks", name, grid.x, grid.y, grid.z);
  }
  if (shared_bytes > most_shared_bytes) throw Error("{} cannot have {} bytes of shared memory", name, shared_bytes);
  if (options.blocks &&
      std::ranges::any_of(*options.blocks, [&](u64 number) { return number >= shape.grid.volume(); })) {
    throw Error("a block that was chosen to run lies outside the {} of {}", grid.volume(), name);
  }
}

std::array<std::vector<u32>, 3> thread_indices(const LaunchShape& shape) {
  std::array<std::vector<u32>, 3> indices;
  for (std::vector<u32>& axis : indices) axis.resize(shape.warps_per_block() * warp_size);
  u32 thread = 0;
  for (u32 z = 0; z < shape.block.z; ++z) {
    for (u32 y = 0; y < shape.block.y; ++y) {
      for (u32 x = 0; x < shape.block.x; ++x, ++thread) {
        indices[0][thread] = x;
        indices[1][thread] = y;
        indices[2][thread] = z;
      }
    }
  }
  return indices;
}

}  // namespace

LaunchResult launch(const Kernel& kernel, const LaunchShape& shape, std::span<const std::byte> arguments,
                    DeviceMemory& memory, HostServices& host, const LaunchOptions& options) {
  check(kernel, shape, arguments.size(), options);
  const Buffer own_arguments(arguments.size());
  std::ranges::copy(arguments, own_arguments.data());
  alignas(slot_alignment) std::array<std::byte, grid_workspace_bytes> workspace{};
  const Launch state{.kernel = kernel,
                     .code = *kernel.code,
                     .shape = shape,
                     .options = options,
                     .memory = memory,
                     .host = host,
                     .arguments = {0, arguments.size(), own_arguments.data()},
                     .grid_workspace = options.cooperative
                                           ? Region{grid_workspace_address, workspace.size(), workspace.data()}
                                           : Region{},
                     .start_nanoseconds = host.nanoseconds(),
                     .thread_indices = thread_indices(shape)};
  return Crew(state).run();
}

}  // namespace warpgauge::emulator
