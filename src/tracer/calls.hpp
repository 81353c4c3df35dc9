#pragma once

namespace warpgauge::tracer {

// Subscribes to the program's calls. Throws if another profiler already has.
void start_tracing_calls();

void stop_tracing_calls();

}  // namespace warpgauge::tracer
