#pragma once

// The reports of `warpgauge predict`.

#include "predict/forecast.hpp"

namespace warpgauge {

// "transpose.cu, predicted from a run measured on NVIDIA H100 80GB HBM3"
std::string headline(const Forecast& forecast);

// Which card is fastest and which does most for its price, in a few sentences.
std::string verdict(const Forecast& forecast);

// The forecast's notes, and which prices it uses.
std::vector<std::string> caveats(const Forecast& forecast);

// The card that does most for its price, if any has one.
const CardForecast* best_value(const Forecast& forecast);

std::string format_speedup(double speedup);    // "1.31x"
std::string format_price(const Price& price);  // "$1,599", "$2.49/h"

std::string render_terminal(const Forecast& forecast, bool colour);

// For each card, one row for all kernels together and one for each.
std::string render_csv(const Forecast& forecast);

std::string to_json(const Forecast& forecast);

}  // namespace warpgauge
