#include "ptx/scopes.hpp"

#include <charconv>
#include <string>

namespace warpgauge::ptx {

void Scopes::close() {
  const Scope scope = std::move(scopes_.back());
  scopes_.pop_back();
  for (const std::uint32_t reference : scope.open_references) {
    Label& label = function_.labels[reference];
    if (const auto found = scope.labels.find(label.name); found != scope.labels.end()) {
      label = function_.labels[found->second];
    } else if (scopes_.empty()) {
      lexer_.fail(function_.name + " has no label " + label.name);
    } else {
      scopes_.back().open_references.push_back(reference);
    }
  }
}

Operand Scopes::new_register(Type type) {
  function_.registers.push_back(type);
  return {.kind = Operand::Kind::reg, .index = static_cast<std::uint32_t>(function_.registers.size() - 1)};
}

void Scopes::declare_register(std::string_view name, Type type, std::uint32_t vector_size) {
  Operand& declared = scopes_.back().names[name];
  if (vector_size == 1) {
    declared = new_register(type);
    return;
  }
  declared = {.kind = Operand::Kind::list};
  while (declared.elements.size() < vector_size) declared.elements.push_back(new_register(type));
}

void Scopes::declare_registers(std::string_view prefix, Type type, std::uint32_t count) {
  scopes_.back().ranges[prefix] = {type, count};
}

void Scopes::declare_variable(std::string_view name, std::uint32_t index) {
  scopes_.back().names[name] = {.kind = Operand::Kind::variable, .index = index};
}

std::uint32_t Scopes::define_label(std::string_view name) {
  const auto index = static_cast<std::uint32_t>(function_.labels.size());
  if (!scopes_.back().labels.emplace(name, index).second) lexer_.fail(std::string(name) + " is defined twice");
  function_.labels.push_back({std::string(name), static_cast<std::uint32_t>(function_.instructions.size())});
  return index;
}

std::uint32_t Scopes::refer_to_label(std::string_view name) {
  function_.labels.push_back({std::string(name)});
  return scopes_.back().open_references.emplace_back(function_.labels.size() - 1);
}

const Operand* Scopes::find_declared(std::string_view name) {
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  std::uint32_t number = ~0U;
  std::from_chars(name.begin() + digits, name.end(), number);
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
    if (const auto found = scope->names.find(name); found != scope->names.end()) return &found->second;
    const auto range = scope->ranges.find(name.substr(0, digits));
    if (range != scope->ranges.end() && number < range->second.count) {
      return &(scope->names[name] = new_register(range->second.type));
    }
  }
  return nullptr;
}

Operand Scopes::find(std::string_view name) {
  const std::size_t dot = name.find('.');
  const Operand* declared = find_declared(name.substr(0, dot));
  if (declared == nullptr) return {.kind = Operand::Kind::symbol, .name = std::string(name)};
  if (dot == std::string_view::npos) return *declared;

  const std::string_view selector = name.substr(dot + 1);
  if (declared->kind == Operand::Kind::reg) {
    return {.kind = Operand::Kind::reg, .index = declared->index, .name = std::string(selector)};
  }
  const std::size_t letter =
      selector.size() == 1 ? std::string_view("xyzwrgba").find(selector) : std::string_view::npos;
  if (letter == std::string_view::npos || letter % 4 >= declared->elements.size()) {
    lexer_.fail(std::string(name) + " names no element of a vector");
  }
  return declared->elements[letter % 4];
}

}  // namespace warpgauge::ptx
