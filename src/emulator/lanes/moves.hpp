#pragma once

#include "emulator/op.hpp"

// The ops that the decoder itself needs.
namespace warpgauge::emulator {

Handlers copy_handlers(Width width);
Handlers merge_handlers(Width width);     // copies the active lanes only
Handlers constant_handlers(Width width);  // Op::offset and Op::flags are the upper and the lower word
Handlers float_mode_handlers();           // sets the CPU to the Rounding in Op::offset and the Denormals in Op::flags
Handlers thread_index_handlers();         // Op::flags is the axis

void merge_lanes(std::byte* to, const std::byte* from, Width width, LaneMask lanes);

}  // namespace warpgauge::emulator
