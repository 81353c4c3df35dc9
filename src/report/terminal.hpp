#pragma once

#include "record/record.hpp"

namespace warpgauge {

// The verdict and the few things that matter most, in 80 columns.
std::string render_terminal(const Record& record, bool colour);

// Whether this file is a terminal that wants colour. NO_COLOR and CLICOLOR_FORCE have their usual meanings.
bool wants_colour(int file);

}  // namespace warpgauge
