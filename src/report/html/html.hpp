#pragma once

#include "record/record.hpp"

namespace warpgauge {

// One page that needs no network and no other file.
std::string render_html(const Record& record);

}  // namespace warpgauge
