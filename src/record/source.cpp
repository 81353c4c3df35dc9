#include "record/source.hpp"

#include <fmt/core.h>

namespace warpgauge {

std::string format_location(const Location& location) {
  if (location.line == 0) return location.file;
  return fmt::format("{}:{}", location.file.substr(location.file.rfind('/') + 1), location.line);
}

std::string quoted_line(const std::vector<SourceExcerpt>& sources, const Location& location) {
  for (const SourceExcerpt& excerpt : sources) {
    const std::size_t offset = location.line - excerpt.first_line;
    if (excerpt.file == location.file && offset < excerpt.lines.size()) return excerpt.lines[offset];
  }
  return "";
}

}  // namespace warpgauge
