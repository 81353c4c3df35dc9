#include "report/console.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/text.hpp"

namespace warpgauge {
namespace {

constexpr std::size_t gutter = 2;

bool starts_letter(char byte) { return (byte & 0xC0) != 0x80; }

std::size_t letters_in(std::string_view text) { return std::ranges::count_if(text, starts_letter); }

std::string_view first_letters(std::string_view text, std::size_t letters) {
  std::size_t bytes = 0;
  while (bytes < text.size() && (!starts_letter(text[bytes]) || letters-- > 0)) ++bytes;
  return text.substr(0, bytes);
}

std::string cut(std::string_view text, std::size_t letters) {
  return letters_in(text) <= letters ? std::string(text) : std::string(first_letters(text, letters - 1)) + "…";
}

// A number stays on the line of its unit.
bool is_unit(std::string_view word) {
  constexpr std::array units = {"ns", "µs", "ms", "s", "B", "kB", "MB", "GB", "TB"};
  return std::ranges::count(units, word.substr(0, word.find_first_of(".,;:)/"))) != 0;
}

}  // namespace

void Console::line(std::string_view text, std::size_t indent, Style style) {
  constexpr std::array codes = {"", "\x1b[1m", "\x1b[2m", "\x1b[1;31m", "\x1b[33m", "\x1b[32m"};
  const bool styled = colour_ && style != Style::plain;
  text_.append(indent, ' ').append(styled ? codes.at(static_cast<std::size_t>(style)) : "");
  text_.append(cut(printable(text), width - indent)).append(styled ? "\x1b[0m\n" : "\n");
}

void Console::paragraph(std::string_view text, std::size_t indent, Style style) {
  const std::string shown = printable(text);
  const std::size_t room = width - indent;
  std::string_view rest = trim(shown);
  while (letters_in(rest) > room) {
    std::size_t end = first_letters(rest, room + 1).rfind(' ');
    if (end != std::string_view::npos && is_unit(split(rest.substr(end + 1), ' ').front()))
      end = rest.rfind(' ', end - 1);
    if (end == std::string_view::npos) end = first_letters(rest, room).size();
    line(rest.substr(0, end), indent, style);
    rest = trim(rest.substr(end));
  }
  line(rest, indent, style);
}

void Console::table(const std::vector<Column>& columns, const std::vector<Row>& rows) {
  std::vector<Row> lines(1);
  for (const Column& column : columns) lines[0].push_back(column.title);
  for (const Row& row : rows) lines.emplace_back(row).front().insert(0, gutter, ' ');
  std::vector<std::size_t> widths(columns.size());
  for (const Row& row : lines) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], letters_in(row[i]));
  }
  const std::size_t others = std::accumulate(widths.begin() + 1, widths.end(), gutter * (widths.size() - 1));
  constexpr std::size_t least_first = 12;
  widths[0] = std::min(widths[0], width - std::min(others, width - least_first));
  for (const Row& row : lines) {
    std::string text;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string cell = cut(row[i], widths[i]), padding(widths[i] - letters_in(cell), ' ');
      text.append(i == 0 ? 0 : gutter, ' ').append(i == 0 || columns[i].left_aligned ? cell + padding : padding + cell);
    }
    line(text.substr(0, text.find_last_not_of(' ') + 1), 0, &row == lines.data() ? Style::bold : Style::plain);
  }
}

}  // namespace warpgauge
