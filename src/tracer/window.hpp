#pragma once

#include <cstdlib>
#include <limits>

#include "base/units.hpp"
#include "events/settings.hpp"

namespace warpgauge::tracer {

// The stretch of the run that --delay and --duration ask for.
struct Window {
  Nanoseconds from = 0, until = std::numeric_limits<Nanoseconds>::max();
};

inline const Window& window() {
  static const Window asked = [] {
    char* rest = std::getenv(events::window_variable);
    if (rest == nullptr) return Window{};
    const Nanoseconds from = std::strtoll(rest, &rest, 10);
    return Window{from, std::strtoll(rest, nullptr, 10)};
  }();
  return asked;
}

}  // namespace warpgauge::tracer
