#pragma once

#include <cstdint>
#include <string_view>

#include "ptx/instruction.hpp"

namespace warpgauge::ptx {

struct Token {
  // A name keeps its dots (ld.global.f32, %tid.x); a directive ends at the next one (.ptr.global is two).
  enum class Kind : std::uint8_t { end, name, directive, number, string, mark };

  Kind kind = Kind::end;
  std::string_view text;
  std::uint32_t line = 1;
};

// PTX text as tokens, with one of look-ahead. Every failure is an Error that gives the line.
class Lexer {
 public:
  // Counts a level of brackets while it lives, so that no text can exhaust the stack.
  class Nesting {
   public:
    explicit Nesting(Lexer& lexer);
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --lexer_.depth_; }

   private:
    Lexer& lexer_;
  };

  explicit Lexer(std::string_view text) : text_(text) { advance(); }

  const Token& peek() const { return next_; }
  bool at(std::string_view text) const { return next_.text == text; }
  bool at(Token::Kind kind) const { return next_.kind == kind; }

  Token take();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string_view take(Token::Kind kind, std::string_view what);
  void skip_past(std::string_view text);

  [[noreturn]] void fail(std::string_view message) const;
  [[noreturn]] void fail_expecting(std::string_view what) const;

 private:
  void advance();
  void skip_blanks();
  Token::Kind scan();
  void scan_word(bool with_dots);
  char character(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }

  std::string_view text_;
  std::size_t at_ = 0;
  std::uint32_t line_ = 1, depth_ = 0;
  Token next_;
};

// A literal or an expression of integer literals, as an integer, float32 or float64 operand.
Operand parse_constant(Lexer& lexer);

// A constant that must lie between 0 and `limit`.
std::uint64_t parse_count(Lexer& lexer, std::uint64_t limit = ~0U);

}  // namespace warpgauge::ptx
