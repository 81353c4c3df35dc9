#pragma once

#include <string>

namespace warpgauge::events {

// "13.0" for CUDA's 13000.
inline std::string format_version(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

}  // namespace warpgauge::events
