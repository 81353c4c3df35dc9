#pragma once

#include <deque>

#include "launch/recorder.hpp"
#include "launch/recorder/process_state.hpp"

namespace warpgauge::recorder {

// Marks the record as partial, with the reasons, if anything is missing from it.
void note_gaps(Record& record, const std::deque<ProcessState>& processes, const Ending& ending);

}  // namespace warpgauge::recorder
