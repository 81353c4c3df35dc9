#include "base/units.hpp"

#include <fmt/core.h>

#include <cmath>
#include <initializer_list>

namespace warpgauge {
namespace {

std::string scaled(double value, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; std::abs(value) >= 999.5 && unit + 1 != units.end(); ++unit) value /= 1000;
  const double size = std::abs(value);
  const bool whole = size >= 99.95 || (unit == units.begin() && value == std::round(value));
  return fmt::format("{:.{}f} {}", value, whole ? 0 : size >= 9.995 ? 1 : 2, *unit);
}

}  // namespace

std::string format_time(Seconds time) { return scaled(std::round(time * 1e9), {"ns", "µs", "ms", "s"}); }

std::string format_bytes(double bytes) { return scaled(bytes, {"B", "kB", "MB", "GB", "TB", "PB"}); }

std::string format_rate(double bytes_per_second) { return format_bytes(bytes_per_second) + "/s"; }

std::string format_percent(double fraction) {
  if (fraction > 0 && fraction < 0.001) return "<0.1%";
  return fmt::format("{:.{}f}%", 100 * fraction, fraction > 0 && fraction < 0.0995 ? 1 : 0);
}

std::string format_count(std::uint64_t count) {
  return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", format_count(count / 1000), count % 1000);
}

std::string format_dim(const Dim3& dim) {
  if (dim.z != 1) return fmt::format("{}x{}x{}", dim.x, dim.y, dim.z);
  return dim.y != 1 ? fmt::format("{}x{}", dim.x, dim.y) : std::to_string(dim.x);
}

std::string count_of(std::uint64_t count, std::string_view singular, std::string_view plural) {
  if (count != 1 && !plural.empty()) return fmt::format("{} {}", format_count(count), plural);
  return fmt::format("{} {}{}", format_count(count), singular, count == 1 ? "" : "s");
}

}  // namespace warpgauge
