#pragma once

// Takes warpgauge's pauses out of the time between two of the program's events.

#include "tracer/call_table.hpp"

namespace warpgauge::tracer {

void event_recorded(const Arguments& arguments, OpenCall& open);
void event_destroyed(const Arguments& arguments, OpenCall& open);
void correct_elapsed_time(const Arguments& arguments, OpenCall& open);

}  // namespace warpgauge::tracer
