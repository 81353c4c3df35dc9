#pragma once

// Only ptxas decides what lives in local memory: it adds spills, and keeps small arrays in registers.

#include "gpus/occupancy.hpp"
#include "record/counts.hpp"

namespace warpgauge {

// The profile's counts, with the local accesses that a kernel with these resources really makes.
Counts as_compiled(const KernelResources& resources, const KernelProfile& profile);

// Those that the compiler adds for want of registers.
Counts spills_of(const KernelResources& resources, const KernelProfile& profile);

void drop_local_accesses(Counts& counts);

}  // namespace warpgauge
