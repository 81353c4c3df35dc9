#pragma once

// The outer layers of a fat binary. The tracer, which links no parser, needs these alone.

#include <cstdint>
#include <cstring>
#include <string_view>

namespace warpgauge::fat_binary {

inline constexpr std::uint32_t wrapper_magic = 0x466243b1, container_magic = 0xba55ed50;
inline constexpr std::uint32_t linked_wrapper_version = 2;

struct Wrapper {
  std::uint32_t magic, version;
  const void* container;
  const void* const* units;  // in a linked wrapper: a list of containers that ends in null
};

struct ContainerHeader {
  std::uint32_t magic;
  std::uint16_t version, header_size;
  std::uint64_t size;
};

// All the bytes of a container that is known to be whole.
inline std::string_view container_at(const void* start) {
  ContainerHeader header{};
  std::memcpy(&header, start, sizeof header);
  return {static_cast<const char*>(start), header.header_size + header.size};
}

}  // namespace warpgauge::fat_binary
