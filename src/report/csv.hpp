#pragma once

#include "record/record.hpp"

namespace warpgauge {

// One cell of text, quoted where it must be. Text that a spreadsheet would run as a formula gets an apostrophe first.
std::string csv_text(std::string_view text);
std::string csv_number(double value);

// A row: each column's name, and its cell.
using CsvCells = std::vector<std::pair<const char*, std::string>>;
std::string csv_header(const CsvCells& cells);
std::string csv_row(const CsvCells& cells);

// One row a kernel and launch shape.
std::string render_csv(const Record& record);

}  // namespace warpgauge
