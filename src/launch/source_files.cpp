#include "launch/source_files.hpp"

#include <unistd.h>

#include <map>
#include <set>

#include "base/files.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

constexpr std::uintmax_t max_file_bytes = 16 << 20;
constexpr std::size_t short_file_lines = 400, max_whole_lines = 4000, context_lines = 3, max_line_bytes = 400;

using LinesByFile = std::map<std::string, std::set<std::size_t>>;

template <class Value>
void collect_locations(const Value& value, LinesByFile& found) {
  if constexpr (std::same_as<Value, Location>) {
    if (value.line != 0) found[value.file].insert(value.line);
  } else if constexpr (requires { value.has_value(); }) {
    if (value) collect_locations(*value, found);
  } else if constexpr (requires { value.begin(); }) {
    for (const auto& item : value) collect_locations(item, found);
  } else if constexpr (requires { each_field(value, [](const char*, const auto&) {}); }) {
    each_field(value, [&](const char*, const auto& field) { collect_locations(field, found); });
  }
}

}  // namespace

std::vector<std::string> read_source_lines(const std::string& file) {
  std::error_code failure;
  if (std::filesystem::file_size(file, failure) > max_file_bytes || access(file.c_str(), R_OK) != 0) return {};
  const std::string text = read_file(file);
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) {
    lines.emplace_back(line.substr(0, std::min(line.find('\r'), max_line_bytes)));
  }
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

void quote_sources(Record& record) {
  LinesByFile wanted;
  collect_locations(record, wanted);
  std::size_t whole_lines = 0;
  for (const auto& [file, numbers] : wanted) {
    const std::vector<std::string> lines = read_source_lines(file);
    const bool whole = lines.size() <= short_file_lines && (whole_lines += lines.size()) <= max_whole_lines;
    const std::size_t context = whole ? lines.size() : context_lines;
    std::size_t next = 0;  // the first line not yet quoted, counted from 0
    for (const std::size_t number : numbers) {
      const std::size_t from = std::max(next, number - 1 - std::min(context, number - 1));
      const std::size_t until = std::min(number + context, lines.size());
      if (from >= until) continue;
      if (next == 0 || from > next) record.sources.push_back({file, static_cast<std::uint32_t>(from + 1)});
      for (next = from; next < until; ++next) record.sources.back().lines.push_back(lines[next]);
    }
  }
}

}  // namespace warpgauge
