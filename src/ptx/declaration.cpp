#include "ptx/declaration.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace warpgauge::ptx {
namespace {

constexpr std::uint64_t largest_variable = std::uint64_t{1} << 40;
constexpr std::uint64_t largest_alignment = 1 << 20;

// `table`, `generic(table)` or either with an offset.
Relocation parse_address(Lexer& lexer) {
  Relocation relocation{.symbol = std::string(lexer.take(Token::Kind::name, "a symbol"))};
  if (relocation.symbol == "generic" && lexer.accept("(")) {
    relocation.symbol = lexer.take(Token::Kind::name, "a symbol");
    lexer.expect(")");
  }
  if (lexer.at("+") || lexer.at("-")) relocation.addend = parse_constant(lexer).value;
  return relocation;
}

void parse_initial_value(Lexer& lexer, Type type, Variable& variable) {
  const Lexer::Nesting nesting(lexer);
  if (lexer.accept("{")) {
    do {
      if (!lexer.at("}")) parse_initial_value(lexer, type, variable);
    } while (lexer.accept(","));
    lexer.expect("}");
    return;
  }
  const std::size_t offset = variable.initial.size();
  const auto bytes = static_cast<std::uint8_t>(std::min<std::size_t>(size_of(type), sizeof(std::uint64_t)));
  variable.initial.resize(offset + size_of(type));
  const auto relocate = [&](int first_byte) {
    Relocation& relocation = variable.relocations.emplace_back(parse_address(lexer));
    relocation.offset = offset;
    relocation.first_byte = first_byte;
    relocation.bytes = bytes;
  };
  if (lexer.at(Token::Kind::name)) return relocate(0);
  const std::uint64_t bits = constant_bits(parse_constant(lexer), type);
  if (bits != 0 && lexer.accept("(")) {  // 0xFF00(table) is the second byte of an address
    relocate(std::countr_zero(bits) / 8);
    lexer.expect(")");
  } else {
    std::memcpy(variable.initial.data() + offset, &bits, bytes);
  }
}

}  // namespace

std::uint32_t vector_size_named(std::string_view word) {
  return word == "v2" || word == "v4" || word == "v8" ? word[1] - '0' : 0;
}

Qualifiers parse_qualifiers(Lexer& lexer) {
  Qualifiers qualifiers;
  bool describes_pointee = false;  // after .ptr, the space and the alignment are not the variable's own
  while (lexer.at(Token::Kind::directive)) {
    const std::string_view word = lexer.take().text.substr(1);
    if (word == "align") {
      const std::uint64_t alignment = parse_count(lexer, largest_alignment);
      if (!std::has_single_bit(alignment)) lexer.fail("an alignment must be a power of two");
      if (!describes_pointee) qualifiers.alignment = alignment;
    } else if (word == "attribute") {
      while (!lexer.accept(")")) qualifiers.managed |= lexer.take().text == ".managed";
    } else if (word == "ptr") {
      describes_pointee = true;
    } else if (word == "texref" || word == "surfref" || word == "samplerref") {
      qualifiers.type = Type::b64;
    } else if (const std::optional<Space> space = space_named(word)) {
      if (!describes_pointee) qualifiers.space = *space;
    } else if (vector_size_named(word) != 0) {
      qualifiers.vector_size = vector_size_named(word);
    } else if (type_named(word) != Type::none) {
      qualifiers.type = type_named(word);
    } else if (word != "reg") {
      lexer.fail("unknown directive ." + std::string(word));
    }
  }
  if (qualifiers.type == Type::none) lexer.fail_expecting("a type");
  return qualifiers;
}

Variable parse_variable(Lexer& lexer, const Qualifiers& qualifiers) {
  const std::uint32_t element_bytes = size_of(qualifiers.type) * qualifiers.vector_size;
  if (element_bytes == 0) lexer.fail("a variable's type must fill at least a byte");
  Variable variable{.name = std::string(lexer.take(Token::Kind::name, "a name")),
                    .space = qualifiers.space,
                    .managed = qualifiers.managed,
                    .size = element_bytes,
                    .alignment = std::max(qualifiers.alignment, element_bytes)};
  while (lexer.accept("[")) {
    variable.size *=
        lexer.at("]") ? 0 : parse_count(lexer, largest_variable / std::max<std::uint64_t>(variable.size, 1));
    lexer.expect("]");
  }
  if (lexer.accept("=")) {
    parse_initial_value(lexer, qualifiers.type, variable);
    if (variable.size == 0) variable.size = variable.initial.size();
    if (variable.initial.size() > variable.size) lexer.fail(variable.name + " has more initial values than elements");
  }
  return variable;
}

}  // namespace warpgauge::ptx
