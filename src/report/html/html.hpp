#pragma once

#include "predict/forecast.hpp"

namespace warpgauge {

// One page that needs no network and no other file.
std::string render_html(const Record& record);
std::string render_html(const Forecast& forecast);

}  // namespace warpgauge
