#pragma once

#include <string_view>
#include <vector>

#include "gpus/gpu.hpp"

namespace warpgauge {

// A table in the format of cards.csv. Throws, naming `source`, the line and the cause, if a row cannot be a card.
std::vector<Gpu> read_cards(std::string_view bytes, const std::string& source);

// Fills in what is usual for the card's compute capability: its limits, its cores and its bus.
Gpu with_usual_figures(Gpu card);

}  // namespace warpgauge
