#pragma once

// What would keep a program from running on a card.

#include "predict/scaling.hpp"

namespace warpgauge::predict {

// The most that the program held of a card's memory, or asked to hold.
std::uint64_t needed_bytes(const Record& record);

bool holds(const Gpu& gpu, std::uint64_t bytes);

// Each adds to the card's obstacles and sets its verdicts. A kernel's groups must come one after another.
void check_memory(CardForecast& card, const Record& record, const Gpu& target);
void check_failed_launches(CardForecast& card, const Record& record, const Gpu& target);
void check_group(CardForecast& card, const RecordedGroup& recorded, const Scaled& scaled, const Gpu& target);

}  // namespace warpgauge::predict
