#pragma once

// The streams that the program launches on, so that the tracer can tell when the GPU is idle without ever blocking.

#include "tracer/call_table.hpp"

namespace warpgauge::tracer {

void note_stream(CUstream stream);
void forget_streams();

// Work sent to this stream is being recorded into a graph, and does not run.
bool is_capturing(CUstream stream);

// False during any capture, when even asking could invalidate it.
bool gpu_is_idle();

void capture_begins(const Arguments& arguments, OpenCall& open);
void capture_begun(const Arguments& arguments, OpenCall& open);
void capture_ended(const Arguments& arguments, OpenCall& open);
void stream_destroyed(const Arguments& arguments, OpenCall& open);

}  // namespace warpgauge::tracer
