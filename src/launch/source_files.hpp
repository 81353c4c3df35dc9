#pragma once

#include "record/record.hpp"

namespace warpgauge {

// Nothing if the file is missing, huge or no plain file: its name comes from the program's debug information.
std::vector<std::string> read_source_lines(const std::string& file);

// Copies into the record the lines that it refers to: short files whole, and others around each location.
void quote_sources(Record& record);

}  // namespace warpgauge
