#pragma once

#include <array>
#include <ctime>
#include <string>

namespace warpgauge {

// In ISO 8601.
inline std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::array<char, sizeof "2000-01-01T00:00:00Z"> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", std::gmtime(&now));
  return text.data();
}

}  // namespace warpgauge
