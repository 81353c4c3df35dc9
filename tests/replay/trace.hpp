#pragma once

// A run's events as a file: one JSON object a line, compressed. Fields go by name, so a trace outlives changes to the
// events' layout.

#include "launch/run.hpp"

namespace warpgauge::test {

// Runs the program on the GPU, and returns its trace. Paths are cut down to file names.
std::string record_trace(RunRequest request);

// The record that those events make, findings included.
Record replay(std::string_view trace, const Narrowing& narrowing = {});

}  // namespace warpgauge::test
