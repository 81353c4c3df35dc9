#pragma once

#include <cstdint>

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"

namespace warpgauge::ptx {

// What the directives before a name say: `.shared .align 4 .b8`.
struct Qualifiers {
  Space space = Space::generic;  // stays generic for .reg
  Type type = Type::none;
  std::uint32_t vector_size = 1, alignment = 0;
  bool managed = false;
};

Qualifiers parse_qualifiers(Lexer& lexer);

// A name with its dimensions and initial value: `table[2] = {1, 2}`.
Variable parse_variable(Lexer& lexer, const Qualifiers& qualifiers);

// 4 for "v4"; 0 for a word that is no vector size.
std::uint32_t vector_size_named(std::string_view word);

}  // namespace warpgauge::ptx
