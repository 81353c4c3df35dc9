#pragma once

#include "emulator/decode/builder.hpp"

namespace warpgauge::emulator {

// What an instruction does to an mbarrier. They can be combined, and happen in this order.
enum BarrierAction : u32 { initialise = 1, expect_bytes = 2, complete_bytes = 4, drop = 8, arrive = 16 };

// Returns the barrier's state before the step.
Value act_on_barrier(Builder& builder, const Pointer& barrier, u32 actions, Value count, Value bytes);

}  // namespace warpgauge::emulator
