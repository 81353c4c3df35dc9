#pragma once

#include <unordered_map>
#include <vector>

#include "emulator/code.hpp"
#include "emulator/symbols.hpp"

namespace warpgauge::emulator {

// What a kernel can reach, and where its shared variables and stack frames lie.
struct Layout {
  Layout(const Symbols& symbols, const Symbol& entry);

  const Symbols& symbols;
  std::vector<const Symbol*> functions;                   // the kernel first
  std::vector<Routine> routines;                          // by function, as yet without code
  std::unordered_map<const ptx::Variable*, u32> offsets;  // in shared memory or in a frame
  u32 static_shared_bytes = 0, dynamic_shared_start = shared_base, stack_bytes = 0;
};

}  // namespace warpgauge::emulator
