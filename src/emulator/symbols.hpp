#pragma once

#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "emulator/program.hpp"

namespace warpgauge::emulator {

// A definition: of a function or of a variable. A function's address is a number that stands for it.
struct Symbol {
  const ptx::Module* module = nullptr;
  const ptx::Function* function = nullptr;
  const ptx::Variable* variable = nullptr;
  Address address = 0;
};

// Which definition each name means.
class Symbols {
 public:
  Symbols(std::span<const ptx::Module> modules, const Program::Placer& place);

  const Symbol* find(const ptx::Module& from, std::string_view name) const;
  const Symbol* find(std::string_view name) const;  // in any module
  std::span<const PlacedVariable> variables() const { return variables_; }

  // Those that an indirect call can reach.
  std::vector<const Symbol*> functions_with_address_taken() const;

 private:
  using Table = std::unordered_map<std::string_view, Symbol>;

  void define(std::string_view name, ptx::Linkage linkage, const Symbol& symbol);

  std::span<const ptx::Module> modules_;
  std::vector<Table> internal_;  // by module
  Table exported_;
  std::vector<PlacedVariable> variables_;
};

// Calls `visit` with each name of a symbol in the operand.
template <class Visit>
void for_each_symbol(const ptx::Operand& operand, const Visit& visit) {
  if (operand.kind == ptx::Operand::Kind::symbol) visit(operand.name);
  for (const ptx::Operand& element : operand.elements) for_each_symbol(element, visit);
}

}  // namespace warpgauge::emulator
