#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "base/dim3.hpp"
#include "base/error.hpp"
#include "ptx/lexer.hpp"

namespace warpgauge::ptx {
namespace {

using Kind = Operand::Kind;
using Bits = std::uint64_t;

struct Operator {
  std::string_view mark;
  int precedence;
  Bits (*apply)(Bits, Bits);
};

constexpr auto operators = std::to_array<Operator>({
    {"|", 1, [](Bits a, Bits b) { return a | b; }},
    {"^", 2, [](Bits a, Bits b) { return a ^ b; }},
    {"&", 3, [](Bits a, Bits b) { return a & b; }},
    {"<<", 4, [](Bits a, Bits b) { return a << (b % 64); }},
    {">>", 4, [](Bits a, Bits b) { return Bits(std::int64_t(a) >> (b % 64)); }},
    {"+", 5, [](Bits a, Bits b) { return a + b; }},
    {"-", 5, [](Bits a, Bits b) { return a - b; }},
    {"*", 6, [](Bits a, Bits b) { return a * b; }},
    {"/", 6, [](Bits a, Bits b) { return b == ~Bits{0} ? -a : Bits(std::int64_t(a) / std::int64_t(b)); }},
    {"%", 6, [](Bits a, Bits b) { return a % b; }},
});

template <class Number, class... Base>
Number read_digits(const Lexer& lexer, std::string_view digits, Base... base) {
  Number value{};
  const char* last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.begin(), last, value, base...);
  if (error != std::errc{} || end != last) lexer.fail_expecting("a number of at most 64 bits");
  return value;
}

Operand read_literal(const Lexer& lexer) {
  if (lexer.at("WARP_SZ")) return {.kind = Kind::integer, .value = warp_size};
  if (!lexer.at(Token::Kind::number)) lexer.fail_expecting("a number");
  std::string_view text = lexer.peek().text;
  if (text.ends_with('U')) text.remove_suffix(1);
  const auto in_base = [&](Kind kind, std::size_t skip, int base) {
    return Operand{.kind = kind, .value = std::int64_t(read_digits<Bits>(lexer, text.substr(skip), base))};
  };
  switch (text.size() > 2 && text[0] == '0' ? text[1] | ' ' : 0) {
    case 'f': return in_base(Kind::float32, 2, 16);
    case 'd': return in_base(Kind::float64, 2, 16);
    case 'x': return in_base(Kind::integer, 2, 16);
    case 'b': return in_base(Kind::integer, 2, 2);
    default: break;
  }
  if (text.find_first_of(".eE") == std::string_view::npos) return in_base(Kind::integer, 0, text[0] == '0' ? 8 : 10);
  return {.kind = Kind::float64, .value = std::bit_cast<std::int64_t>(read_digits<double>(lexer, text))};
}

Bits negate(const Operand& constant) {
  const Bits bits = constant.value;
  if (constant.kind == Kind::integer) return -bits;
  return bits ^ (Bits{1} << (constant.kind == Kind::float32 ? 31 : 63));
}

Operand parse_term(Lexer& lexer) {
  const Lexer::Nesting nesting(lexer);
  if (lexer.accept("+")) return parse_term(lexer);
  Operand term;
  if (lexer.at("-") || lexer.at("~") || lexer.at("!")) {
    const char mark = lexer.take().text[0];
    term = parse_term(lexer);
    term.value = mark == '-' ? std::int64_t(negate(term)) : mark == '~' ? ~term.value : term.value == 0;
  } else if (lexer.accept("(")) {
    term = parse_constant(lexer);
    lexer.expect(")");
  } else {
    term = read_literal(lexer);
    lexer.take();
  }
  return term;
}

Operand parse_above(Lexer& lexer, int precedence) {
  Operand left = parse_term(lexer);
  while (left.kind == Kind::integer && !lexer.at(",")) {
    const auto* found = std::ranges::find(operators, lexer.peek().text, &Operator::mark);
    if (found == operators.end() || found->precedence <= precedence) break;
    lexer.take();
    const Operand right = parse_above(lexer, found->precedence);
    if (right.kind != Kind::integer) lexer.fail("an expression mixes integers and reals");
    if (right.value == 0 && (found->mark == "/" || found->mark == "%")) lexer.fail("a constant is divided by zero");
    left.value = std::int64_t(found->apply(left.value, right.value));
  }
  return left;
}

}  // namespace

Operand parse_constant(Lexer& lexer) { return parse_above(lexer, 0); }

std::uint64_t parse_count(Lexer& lexer, std::uint64_t limit) {
  const Operand count = parse_constant(lexer);
  if (count.kind != Kind::integer || Bits(count.value) > limit) {
    lexer.fail(fmt::format("expected a whole number from 0 to {}", limit));
  }
  return count.value;
}

std::uint64_t constant_bits(const Operand& constant, Type type) {
  if (constant.kind == Kind::float64 && size_of(type) == sizeof(float)) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(constant.value)));
  }
  if (constant.kind == Kind::float32 && type == Type::f64) {
    return std::bit_cast<Bits>(double{std::bit_cast<float>(static_cast<std::uint32_t>(constant.value))});
  }
  return constant.value;
}

}  // namespace warpgauge::ptx
