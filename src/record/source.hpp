#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "record/fields.hpp"

namespace warpgauge {

// A line of the user's source. Without line information, `file` names the function or the module and `line` is 0.
struct Location {
  std::string file;
  std::uint32_t line = 0;

  bool known() const { return !file.empty(); }
  auto operator<=>(const Location&) const = default;
};
WARPGAUGE_FIELDS(Location, file, line)

// "transpose.cu:13"
std::string format_location(const Location& location);

// The lines around every location that a record mentions, so that it explains itself away from the source tree.
struct SourceExcerpt {
  std::string file;
  std::uint32_t first_line = 1;
  std::vector<std::string> lines;
};
WARPGAUGE_FIELDS(SourceExcerpt, file, first_line, lines)

// The text of that line, or "" if it was not quoted.
std::string quoted_line(const std::vector<SourceExcerpt>& sources, const Location& location);

}  // namespace warpgauge
