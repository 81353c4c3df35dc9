#pragma once

// What the GPU did, from CUPTI's activity records.

#include "tracer/libraries.hpp"

namespace warpgauge::tracer {

void start_tracing_activity();
void stop_tracing_activity();

// Passes on the records of finished work. Returns whether none is left.
bool flush_activity();

// Also passes on those that share a buffer with unfinished work, which is then lost.
void flush_all_activity();

// Called when the program has waited: what it has seen finish should survive if it crashes next.
void flush_if_idle();

// Copies on this stream are the sampler's.
void ignore_stream(CUstream stream);

}  // namespace warpgauge::tracer
