#pragma once

// Decides which launches are worth a pause to get their counts.

#include "tracer/launches.hpp"

namespace warpgauge::tracer {

// Called just before the launch, while memory is still as the kernel will find it.
void consider_sampling(const Launch& launch, const char* name, events::Call& call);

void note_kernel_time(const events::Kernel& kernel);

}  // namespace warpgauge::tracer
