#include "base/table.hpp"

#include <iconv.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.hpp"

namespace warpgauge {
namespace {

bool is_utf8(std::string bytes) {
  iconv_t converter = iconv_open("UTF-8", "UTF-8");
  std::string text(bytes.size(), 0);
  char *from = bytes.data(), *to = text.data();
  std::size_t unread = bytes.size(), room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  return unread == 0;
}

void replace_all(std::string& text, std::string_view old, std::string_view replacement) {
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find(old, done)) != std::string::npos; done = at + old.size()) {
    result.append(text, done, at - done).append(replacement);
  }
  text = result.append(text, done);
}

// With plain line ends and spaces, and no byte-order mark.
std::string decode(std::string_view bytes, const std::string& source) {
  std::string text(bytes);
  if (!is_utf8(text) || text.find('\0') != std::string::npos) {
    throw Error("{}: this is not text in UTF-8; save it as CSV UTF-8", source);
  }
  replace_all(text, "\uFEFF", "");
  replace_all(text, "\u00A0", " ");
  replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
}

// The commonest in the header.
char separator_of(std::string_view text) {
  text = trim(text);
  const std::string_view header = text.substr(0, text.find('\n'));
  return std::ranges::max({',', ';', '\t'}, {}, [&](char mark) { return std::ranges::count(header, mark); });
}

// Takes the rest of a cell whose opening quote has been read. False if it is never closed.
bool take_quoted(std::string_view& text, std::string& cell) {
  for (std::size_t quote = 0; (quote = text.find('"')) != std::string_view::npos; text.remove_prefix(1)) {
    cell += text.substr(0, quote);
    text.remove_prefix(quote + 1);
    if (!text.starts_with('"')) return true;
    cell += '"';
  }
  return false;
}

// With either decimal mark.
std::optional<double> parse_number(std::string_view cell) {
  std::string text(cell.substr(cell.starts_with('+') ? 1 : 0));
  std::ranges::replace(text, ',', '.');
  double value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (failure != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

// 1,560 or 1.560.
bool may_group_thousands(std::string_view number) {
  number.remove_prefix(std::min(number.find_first_not_of("+-"), number.size()));
  const std::size_t mark = number.find_first_of(".,");
  return mark >= 1 && mark <= 3 && number.front() != '0' && number.size() == mark + 4 &&
         number.find_first_of("eE") == std::string_view::npos;
}

}  // namespace

Table::Table(std::string_view bytes, std::string source) : source_(std::move(source)) {
  const std::string text = decode(bytes, source_);
  constexpr std::string_view hint = "sep=";  // Excel's own first line
  const bool hinted = text.starts_with(hint) && text.find('\n') == hint.size() + 1;
  const char separator = hinted ? text[hint.size()] : separator_of(text);
  split_rows(std::string_view(text).substr(hinted ? hint.size() + 2 : 0), separator, hinted ? 2 : 1);
  take_header();
  find_decimal_mark(separator);
}

void Table::split_rows(std::string_view text, char separator, std::size_t line) {
  const std::string ends = {separator, '\n'};
  while (!text.empty()) {
    Row row;
    row.table_ = this;
    row.line_ = line++;
    for (char end = separator; end == separator;) {
      std::string cell;
      text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
      if (text.starts_with('"')) {
        text.remove_prefix(1);
        if (!take_quoted(text, cell)) throw row.error("a quote is never closed");
        line += std::ranges::count(cell, '\n');
      }
      const std::size_t length = std::min(text.find_first_of(ends), text.size());
      row.cells_.emplace_back(trim(cell.append(text.substr(0, length))));
      end = length < text.size() ? text[length] : '\n';
      text.remove_prefix(std::min(length + 1, text.size()));
    }
    while (!row.cells_.empty() && row.cells_.back().empty()) row.cells_.pop_back();
    if (!row.cells_.empty()) rows_.push_back(std::move(row));
  }
}

void Table::take_header() {
  if (rows_.empty()) throw Error("{}: it is empty; its first line must name the columns", source_);
  header_ = rows_.front();
  rows_.erase(rows_.begin());
  std::vector<std::string>& titles = header_.cells_;
  for (std::string& title : titles) {
    title = lowercase(title);
    std::ranges::replace_if(title, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
    if (!title.empty() && std::count(titles.data(), &title, title) != 0) {
      throw header_.error(fmt::format("two columns are called {}", printable(title)));
    }
  }
  for (const Row& row : rows_) {
    if (row.cells_.size() <= titles.size()) continue;
    throw row.error(
        fmt::format("it has {} cells, and the header (line {}) has {}; put nothing above the header, and quotes around "
                    "a cell that holds the separator",
                    row.cells_.size(), header_.line_, titles.size()));
  }
}

// From the numbers that leave no doubt, or else from the separator.
void Table::find_decimal_mark(char separator) {
  bool points = separator == ',', commas = false;
  for (const Row& row : rows_) {
    for (const std::string& cell : row.cells_) {
      if (!parse_number(cell) || may_group_thousands(cell)) continue;
      points = points || contains(cell, ".");
      commas = commas || contains(cell, ",");
    }
  }
  decimal_mark_ = points && commas ? '\0' : commas || (!points && separator == ';') ? ',' : '.';
}

void Table::require(const std::vector<std::string_view>& columns) const {
  for (const std::string_view column : columns) {
    if (std::ranges::count(header_.cells_, column) == 0)
      throw header_.error(fmt::format("there is no column {}", column));
  }
}

std::string_view Table::Row::text(std::string_view column) const {
  const std::vector<std::string>& titles = table_->header_.cells_;
  const std::size_t index = std::ranges::find(titles, column) - titles.begin();
  return index < cells_.size() ? std::string_view(cells_[index]) : "";
}

std::optional<double> Table::Row::number(std::string_view column) const {
  const std::string_view cell = text(column);
  if (cell.empty()) return std::nullopt;
  const std::optional<double> value = parse_number(cell);
  if (!value) throw error(fmt::format("{} is '{}', which is not a number", column, printable(cell)));
  if (may_group_thousands(cell) && cell.find(table_->decimal_mark_) == std::string_view::npos) {
    throw error(fmt::format("{} is '{}', which could be read in two ways; write no thousands separator", column, cell));
  }
  return value;
}

}  // namespace warpgauge
