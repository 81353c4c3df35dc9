#pragma once

#include "record/record.hpp"

namespace warpgauge {

// Fills in the record's findings and its kernels' limits, from the rest of the record alone.
void find_causes(Record& record);

}  // namespace warpgauge
