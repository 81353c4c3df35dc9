#pragma once

// Tables as people and spreadsheets save them, in UTF-8: commas, semicolons or tabs; decimal points or commas;
// any line ending; quotes; empty rows. Every error names the file and the line.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace warpgauge {

class Table {
 public:
  class Row {
   public:
    // Empty if the cell is, or if the table has no such column.
    std::string_view text(std::string_view column) const;
    std::optional<double> number(std::string_view column) const;

    // "cards.csv:14: " and the cause.
    Error error(std::string_view cause) const { return table_->error(line_, cause); }

   private:
    friend Table;

    const Table* table_ = nullptr;
    std::size_t line_ = 0;
    std::vector<std::string> cells_;
  };

  // `source` names the text in errors. Columns go by their titles in lower case, with _ for a space or a hyphen.
  Table(std::string_view bytes, std::string source);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  void require(const std::vector<std::string_view>& columns) const;
  const std::vector<Row>& rows() const { return rows_; }

 private:
  Error error(std::size_t line, std::string_view cause) const { return Error("{}:{}: {}", source_, line, cause); }
  void split_rows(std::string_view text, char separator, std::size_t line);
  void take_header();
  void find_decimal_mark(char separator);

  std::string source_;
  Row header_;
  std::vector<Row> rows_;
  char decimal_mark_ = '.';  // 0 if the file uses both
};

}  // namespace warpgauge
