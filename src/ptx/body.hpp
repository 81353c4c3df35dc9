#pragma once

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"

namespace warpgauge::ptx {

// Reads from `{` to the matching `}`. The function's parameters and results must be known.
void parse_body(Lexer& lexer, Module& module, Function& function);

// Reads what follows `.file`.
void parse_file(Lexer& lexer, Module& module);

}  // namespace warpgauge::ptx
