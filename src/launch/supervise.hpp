#pragma once

#include "launch/environment.hpp"

namespace warpgauge {

// Runs the command to its end, and completes the outline of the record from its events.
RunResult supervise(Command command, const RunRequest& request, const Setup& setup, Record outline);

}  // namespace warpgauge
