#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpgauge {

// Text for a terminal of 80 columns. Control characters in what it is given come out as spaces.
class Console {
 public:
  static constexpr std::size_t width = 80;

  enum class Style : std::uint8_t { plain, bold, dim, red, yellow, green };

  struct Column {
    std::string title;
    bool left_aligned = false;
  };
  using Row = std::vector<std::string>;

  explicit Console(bool colour) : colour_(colour) {}

  void blank_line() { text_ += '\n'; }

  // Cut to fit.
  void line(std::string_view text, std::size_t indent = 0, Style style = Style::plain);

  // Wrapped to fit.
  void paragraph(std::string_view text, std::size_t indent = 0, Style style = Style::plain);

  // The first column is indented under its title, and gives way if the table is too wide.
  void table(const std::vector<Column>& columns, const std::vector<Row>& rows);

  const std::string& text() const { return text_; }

 private:
  bool colour_;
  std::string text_;
};

}  // namespace warpgauge
