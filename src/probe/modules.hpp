#pragma once

#include "probe/state.hpp"

namespace warpgauge::probe {

// Whose code an executable or a shared library holds.
enum class Owner : std::uint8_t {
  program,
  library,  // reads clocks for its own ends: cuBLAS, PyTorch, an allocator
  driver,   // this and the next always see real time
  warpgauge,
};

Owner owner_of(const void* address);

// The address as a module and an offset in it. The module is 0 for code that lies in none.
events::Frame frame_of(const void* address);

}  // namespace warpgauge::probe
