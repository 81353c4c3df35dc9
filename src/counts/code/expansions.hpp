#pragma once

#include "counts/code/work.hpp"
#include "ptx/instruction.hpp"

namespace warpgauge::counts {

// What ptxas makes of an instruction that stands alone, as if it had this type. Sequences are those of the usual
// path, for sm_90.
Work expansion_of(const ptx::Instruction& instruction, ptx::Type type);

// The part of an integer division that depends on the divisor alone, and so leaves a loop or is shared.
inline constexpr Work integer_reciprocal{.issue = 9, .integer = 2.5, .multiply = 3.5, .special = 3, .steps = 19};

Flops flops_of(const ptx::Instruction& instruction);

}  // namespace warpgauge::counts
