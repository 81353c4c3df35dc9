#pragma once

#include <compare>
#include <cstdint>

namespace warpgauge {

inline constexpr std::uint32_t warp_size = 32;

struct Dim3 {
  std::uint32_t x = 1, y = 1, z = 1;

  std::uint64_t volume() const { return std::uint64_t{x} * y * z; }
  auto operator<=>(const Dim3&) const = default;
};

// What a program writes between <<< and >>>.
struct LaunchShape {
  Dim3 grid, block;
  std::uint32_t dynamic_shared_bytes = 0;

  std::uint64_t warps_per_block() const { return (block.volume() + warp_size - 1) / warp_size; }
  auto operator<=>(const LaunchShape&) const = default;
};

}  // namespace warpgauge
