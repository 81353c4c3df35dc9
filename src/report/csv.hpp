#pragma once

#include "record/record.hpp"

namespace warpgauge {

// One cell of text, quoted where it must be. Text that a spreadsheet would run as a formula gets an apostrophe first.
std::string csv_text(std::string_view text);

// One row a kernel and launch shape.
std::string render_csv(const Record& record);

}  // namespace warpgauge
