#include "ptx/lexer.hpp"

#include <algorithm>
#include <string>

#include "base/error.hpp"

namespace warpgauge::ptx {
namespace {

constexpr std::uint32_t deepest_nesting = 100;
constexpr std::size_t longest_quotation = 40;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool starts_name(char c) { return ((c | ' ') >= 'a' && (c | ' ') <= 'z') || c == '_' || c == '$' || c == '%'; }
bool continues_name(char c) { return is_digit(c) || (starts_name(c) && c != '%'); }

}  // namespace

Lexer::Nesting::Nesting(Lexer& lexer) : lexer_(lexer) {
  if (lexer.depth_ == deepest_nesting) lexer.fail("brackets are nested too deeply");
  ++lexer.depth_;
}

Token Lexer::take() {
  if (at(Token::Kind::end)) fail("the text ends too early");
  const Token token = next_;
  advance();
  return token;
}

bool Lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail_expecting(fmt::format("'{}'", text));
}

std::string_view Lexer::take(Token::Kind kind, std::string_view what) {
  if (!at(kind)) fail_expecting(what);
  return take().text;
}

void Lexer::skip_past(std::string_view text) {
  while (!accept(text)) take();
}

void Lexer::fail(std::string_view message) const { throw Error("PTX line {}: {}", next_.line, message); }

void Lexer::fail_expecting(std::string_view what) const {
  if (at(Token::Kind::end)) fail(fmt::format("the text ends where {} should follow", what));
  std::string found(next_.text.substr(0, longest_quotation));
  std::ranges::replace_if(found, [](char c) { return c < ' ' || c > '~'; }, '?');
  fail(fmt::format("expected {}, found '{}'", what, found));
}

void Lexer::advance() {
  skip_blanks();
  const std::size_t start = at_;
  next_.line = line_;
  next_.kind = scan();
  next_.text = text_.substr(start, at_ - start);
}

void Lexer::skip_blanks() {
  while (true) {
    const char c = character();
    std::size_t end = at_ + 1;
    if (c == '/' && character(1) == '/') {
      end = std::min(text_.find('\n', at_), text_.size());
    } else if (c == '/' && character(1) == '*') {
      end = text_.find("*/", at_ + 2);
      if (end == std::string_view::npos) fail("a comment is never closed");
      line_ += std::count(text_.begin() + at_, text_.begin() + end, '\n');
      end += 2;
    } else if (c == '\n') {
      ++line_;
    } else if (c != ' ' && c != '\t' && c != '\r') {
      return;
    }
    at_ = end;
  }
}

void Lexer::scan_word(bool with_dots) {
  for (++at_;; ++at_) {
    if (character() == ':' && character(1) == ':') {
      ++at_;
    } else if (!continues_name(character()) && !(with_dots && character() == '.')) {
      return;
    }
  }
}

Token::Kind Lexer::scan() {
  const std::size_t start = at_;
  const char c = character();
  if (c == '\0') return Token::Kind::end;  // fat binaries pad their PTX with zeros
  if (starts_name(c) && (c != '%' || continues_name(character(1)))) {
    scan_word(true);
    return Token::Kind::name;
  }
  if (c == '.' && starts_name(character(1))) {
    scan_word(false);
    return Token::Kind::directive;
  }
  if (is_digit(c) || (c == '.' && is_digit(character(1)))) {
    scan_word(true);
    const std::string_view digits = text_.substr(start, at_ - start);
    const bool open_exponent =
        (digits.back() | ' ') == 'e' && digits.find_first_not_of("0123456789.") + 1 == digits.size();
    if (open_exponent && (character() == '+' || character() == '-')) scan_word(false);
    return Token::Kind::number;
  }
  if (c == '"') {
    for (++at_; character() != '"'; at_ += character() == '\\' ? 2 : 1) {
      if (character() == '\0' || character() == '\n') fail("a string is never closed");
    }
    ++at_;
    return Token::Kind::string;
  }
  at_ += (c == '<' || c == '>') && character(1) == c ? 2 : 1;
  return Token::Kind::mark;
}

}  // namespace warpgauge::ptx
