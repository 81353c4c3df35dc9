#pragma once

#include <utility>

namespace warpgauge::events {

// "cudaErrorInvalidValue" for 1; nullptr for a code that the toolkit's headers do not have.
inline const char* runtime_error_name(int code) {
  static constexpr std::pair<int, const char*> names[] = {
#include "runtime_errors.inc"
  };
  for (const auto& [known, name] : names) {
    if (known == code) return name;
  }
  return nullptr;
}

}  // namespace warpgauge::events
