#include "emulator/symbols.hpp"

namespace warpgauge::emulator {
namespace {

using ptx::Linkage;

constexpr Address first_function_address = Address{0x7D} << 56;
constexpr Address function_spacing = 16;  // C++ keeps flags in the low bits of a pointer to a member function

bool is_in_device_memory(const ptx::Variable& variable) {
  return variable.space == ptx::Space::global || variable.space == ptx::Space::constant;
}

Linkage linkage_of(const Symbol& symbol) {
  return symbol.function ? symbol.function->linkage : symbol.variable->linkage;
}

}  // namespace

Symbols::Symbols(std::span<const ptx::Module> modules, const Program::Placer& place)
    : modules_(modules), internal_(modules.size()) {
  Address next_function = first_function_address;
  for (const ptx::Module& module : modules) {
    for (const ptx::Function& function : module.functions) {
      if (!function.defined) continue;
      define(function.name, function.linkage, {&module, &function, nullptr, next_function += function_spacing});
    }
    for (const ptx::Variable& variable : module.variables) {
      const Symbol symbol{&module, nullptr, &variable};
      if (variable.linkage != Linkage::external) {
        define(variable.name, variable.linkage, symbol);
      } else if (variable.space == ptx::Space::shared && variable.size == 0) {
        define(variable.name, Linkage::internal, symbol);
      }
    }
  }
  for (const ptx::Module& module : modules) {
    for (const ptx::Variable& variable : module.variables) {
      auto* symbol = const_cast<Symbol*>(find(module, variable.name));
      if (symbol == nullptr || symbol->variable != &variable || !is_in_device_memory(variable)) continue;
      symbol->address = place(module, variable);
      variables_.push_back({&module, &variable, symbol->address});
    }
  }
}

void Symbols::define(std::string_view name, Linkage linkage, const Symbol& symbol) {
  Table& table = linkage == Linkage::internal ? internal_[symbol.module - modules_.data()] : exported_;
  const auto [entry, is_new] = table.emplace(name, symbol);
  if (!is_new && linkage != Linkage::weak && linkage_of(entry->second) == Linkage::weak) entry->second = symbol;
}

const Symbol* Symbols::find(const ptx::Module& from, std::string_view name) const {
  for (const Table* table : {&internal_[&from - modules_.data()], &exported_}) {
    if (const auto found = table->find(name); found != table->end()) return &found->second;
  }
  return nullptr;
}

const Symbol* Symbols::find(std::string_view name) const {
  for (const ptx::Module& module : modules_) {
    if (const Symbol* symbol = find(module, name)) return symbol;
  }
  return nullptr;
}

std::vector<const Symbol*> Symbols::functions_with_address_taken() const {
  std::vector<const Symbol*> taken;
  for (const ptx::Module& module : modules_) {
    const auto note = [&](std::string_view name) {
      const Symbol* symbol = find(module, name);
      if (symbol && symbol->function && !symbol->function->is_kernel) taken.push_back(symbol);
    };
    for (const ptx::Variable& variable : module.variables) {
      for (const ptx::Relocation& relocation : variable.relocations) note(relocation.symbol);
    }
    for (const ptx::Function& function : module.functions) {
      for (const ptx::Instruction& instruction : function.instructions) {
        if (instruction.opcode == ptx::Opcode::call) continue;
        for (const ptx::Operand& operand : instruction.operands) for_each_symbol(operand, note);
      }
    }
  }
  return taken;
}

}  // namespace warpgauge::emulator
