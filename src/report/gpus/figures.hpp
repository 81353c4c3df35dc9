#pragma once

#include <vector>

#include "gpus/gpu.hpp"

namespace warpgauge {

struct Figure {
  std::string name;  // in JSON and CSV
  const char* label;
  Unit unit;
  std::optional<double> value;  // in base units; absent if unknown
};

// Each list is the same for every card.
std::vector<Figure> specified_figures(const Gpu& card);
std::vector<Figure> measured_figures(const Gpu& card);

// Absent if either is unknown, or the base is 0.
std::optional<double> ratio_of(const Figure& figure, const Figure& base);

std::string format_figure(Unit unit, std::optional<double> value);
std::string format_capability(const Gpu& card);

}  // namespace warpgauge
