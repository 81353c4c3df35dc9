#pragma once

#include "predict/forecast.hpp"

namespace warpgauge::predict {

// What the reader must know before trusting a forecast of this record for these cards.
std::vector<std::string> notes_on(const Record& record, const std::vector<Gpu>& cards);

}  // namespace warpgauge::predict
