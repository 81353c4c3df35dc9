#pragma once

#include "record/record.hpp"

namespace warpgauge {

// What the page shows, as the packed JSON that page/data.js reads.
std::string page_data(const Record& record);

}  // namespace warpgauge
