#pragma once

#include "emulator/program.hpp"
#include "emulator/symbols.hpp"

namespace warpgauge::emulator {

// Turns a kernel, with every function that it may call, into ops.
Kernel decode(const Symbols& symbols, const Symbol& entry, VectorTarget target);

}  // namespace warpgauge::emulator
