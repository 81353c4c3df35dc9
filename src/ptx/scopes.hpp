#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"

namespace warpgauge::ptx {

// The names of a function's body. Inline assembly opens scopes that reuse the names of registers and labels.
class Scopes {
 public:
  Scopes(Function& function, const Lexer& lexer) : function_(function), lexer_(lexer) {}

  void open() { scopes_.emplace_back(); }
  void close();

  void declare_register(std::string_view name, Type type, std::uint32_t vector_size);
  void declare_registers(std::string_view prefix, Type type, std::uint32_t count);  // %r<count>
  void declare_variable(std::string_view name, std::uint32_t index);
  std::uint32_t define_label(std::string_view name);

  // A register or a variable; any other name is a symbol.
  Operand find(std::string_view name);

  // An index in Function::labels, whose place is known once the scope that defines it closes.
  std::uint32_t refer_to_label(std::string_view name);

 private:
  struct Range {
    Type type;
    std::uint32_t count;
  };
  struct Scope {
    std::unordered_map<std::string_view, Operand> names;
    std::unordered_map<std::string_view, Range> ranges;
    std::unordered_map<std::string_view, std::uint32_t> labels;
    std::vector<std::uint32_t> open_references;
  };

  Operand new_register(Type type);
  const Operand* find_declared(std::string_view name);

  Function& function_;
  const Lexer& lexer_;
  std::vector<Scope> scopes_;
};

}  // namespace warpgauge::ptx
