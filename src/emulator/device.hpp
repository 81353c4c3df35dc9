#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

// What a kernel needs from whoever runs it. Every worker thread of a launch calls these.
namespace warpgauge::emulator {

using Address = std::uint64_t;

// One allocation. `host` is where its first byte lies in this process, aligned like `address` up to 16 bytes.
struct Region {
  Address address = 0;
  std::uint64_t size = 0;
  std::byte* host = nullptr;

  bool holds(Address first, std::uint64_t bytes) const { return bytes <= size && first - address <= size - bytes; }
};

// Global and constant memory. A region that was returned must stay readable and writable until the launch ends.
class DeviceMemory {
 public:
  virtual ~DeviceMemory() = default;
  virtual std::optional<Region> find(Address address) = 0;
  virtual std::optional<Region> nearest(Address address) = 0;  // only to describe a fault
};

class HostServices {
 public:
  virtual ~HostServices() = default;
  virtual void print(std::string_view /*text*/) {}                 // one thread's printf, formatted
  virtual Address allocate(std::uint64_t /*bytes*/) { return 0; }  // malloc in a kernel; `find` must know the result
  virtual void release(Address /*address*/) {}

  // %globaltimer when the launch starts. From there a block's clocks advance with the instructions that it executes.
  virtual std::uint64_t nanoseconds() { return 0; }
};

}  // namespace warpgauge::emulator
