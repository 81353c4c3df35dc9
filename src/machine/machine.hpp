#pragma once

// Microbenchmarks of this machine. docs/gpus.md says what each does.

#include "gpus/profile.hpp"

namespace warpgauge {

// The card must be the current context's. Start-up is not among what this measures.
Measurements measure_card(const Gpu& card);

CpuSpeed measure_cpu();

// Of the first GPU, if there is one, and the CPU. Call it before any other use of the driver, since it times start-up.
Profile measure_machine();

}  // namespace warpgauge
