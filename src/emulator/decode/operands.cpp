// The part of Builder that turns PTX operands into values and back.

#include "base/error.hpp"
#include "emulator/decode/builder.hpp"
#include "emulator/instructions/special_registers.hpp"

namespace warpgauge::emulator {

using Kind = Operand::Kind;

Value Builder::resize(Value value, Width wanted, bool is_signed) {
  if (width(value) == wanted) return value;
  if (width(value) == Width::predicate || wanted == Width::predicate)
    throw Error("a predicate is mixed up with a number");
  return apply(wanted == Width::word ? "low.b64" : is_signed ? "widen.s32" : "widen.u32", {value});
}

Value Builder::read_register(const Operand& operand, Type type) {
  const Value value = resize(operand.index + 1, width_of(type), false);
  return operand.negated && type == Type::pred ? apply("not.pred", {value}) : value;
}

Value Builder::read(const Operand& operand, Type type) {
  switch (operand.kind) {
    case Kind::reg: {
      const Value value = read_register(operand, type);
      if (operand.value == 0) return value;
      return apply(width(value) == Width::wide ? "add.b64" : "add.b32", {value, constant(operand.value, width(value))});
    }
    case Kind::integer:
    case Kind::float32:
    case Kind::float64: return constant(constant_bits(operand, type), width_of(type));
    case Kind::symbol:
      if (operand.name.starts_with('%'))
        return resize(read_special_register(*this, operand.name), width_of(type), false);
      [[fallthrough]];
    case Kind::variable: {
      Pointer variable = locate_variable(operand);
      if (variable.base == Draft::frame) return resize(address_value(variable), width_of(type), false);
      return constant(variable.offset, width_of(type));
    }
    case Kind::list:
      if (operand.elements.size() == 1) return read(operand.elements[0], type);
      [[fallthrough]];
    default: throw Error("an operand is of the wrong kind");
  }
}

void Builder::write(const Operand& operand, Value value, Type type) {
  if (operand.kind == Kind::sink) return;
  if (operand.kind == Kind::list && operand.elements.size() == 1) return write(operand.elements[0], value, type);
  if (operand.kind != Kind::reg) throw Error("its result does not go to a register");
  const Value target = operand.index + 1;
  overwrite(target, resize(value, width(target), is_signed(type)));
}

void Builder::write_each(const Operand& list, std::span<const Value> values, Type type) {
  const std::vector<Operand> targets = parts(list);
  if (targets.size() != values.size()) throw Error("it has {} results where {} belong", targets.size(), values.size());
  for (std::size_t i = values.size(); i-- > 0;) write(targets[i], values[i], type);
}

std::vector<Operand> Builder::parts(const Operand& operand) const {
  if (operand.kind == Kind::list) return operand.elements;
  const auto upper = operand.kind == Kind::reg ? upper_halves_.find(operand.index) : upper_halves_.end();
  if (upper == upper_halves_.end()) return {operand};
  return {operand, {.kind = Kind::reg, .index = upper->second}};
}

// Its base is the frame pointer or zero.
Pointer Builder::locate_variable(const Operand& operand) {
  const auto fixed = [&](Address address, Space space) {
    return Pointer{constant(0, Width::wide), static_cast<s64>(address + operand.value), space, space == Space::param};
  };
  if (operand.kind == Kind::symbol) {
    const Symbol* symbol = find_symbol(operand.name);
    if (symbol == nullptr) throw Error("{} is not defined in the program's PTX", operand.name);
    if (symbol->function) return fixed(symbol->address, Space::global);
    const Space space = symbol->variable->space;
    return fixed(space == Space::shared ? layout_.offsets.at(symbol->variable) : symbol->address, space);
  }
  const ptx::Variable& variable = function().variables[operand.index];
  if (function().is_kernel && operand.index < function().parameter_count) return fixed(variable.offset, Space::param);
  if (variable.space == Space::generic) throw Error("{} is passed in a register", variable.name);
  Pointer pointer = fixed(layout_.offsets.at(&variable), variable.space);
  if (variable.space == Space::shared) return pointer;
  pointer.space = Space::local;
  if (!function().is_kernel) pointer.base = Draft::frame;
  return pointer;
}

Extent Builder::frame_extent(const Operand& operand) const {
  const ptx::Variable* variable = operand.kind == Kind::variable ? &function().variables[operand.index] : nullptr;
  const auto found = layout_.offsets.find(variable);
  if (found == layout_.offsets.end() || variable->space != Space::param)
    throw Error("an argument is no .param variable");
  return {found->second, static_cast<u32>(variable->size)};
}

Pointer Builder::pointer(const Operand& address, Space space) {
  const Operand& base = address.kind == Kind::address ? address.elements[0] : address;
  const u64 offset = address.kind == Kind::address ? address.value : 0;
  Pointer pointer{.offset = base.value, .space = space, .is_unreported = space == Space::param};
  if (base.kind == Kind::variable || base.kind == Kind::symbol) {
    pointer = locate_variable(base);
  } else if (base.kind == Kind::integer) {
    pointer.base = constant(0, Width::wide);
  } else if (base.kind == Kind::reg && width(base.index + 1) != Width::predicate) {
    pointer.base = base.index + 1;
    if (space == Space::param && !function().is_kernel) pointer.space = Space::local;
  } else {
    throw Error("an operand is no address");
  }
  pointer.offset = static_cast<s64>(pointer.offset + offset);
  if (pointer.offset == static_cast<s32>(pointer.offset)) return pointer;
  return {address_value(pointer), 0, pointer.space, pointer.is_unreported};
}

Value Builder::address_value(const Pointer& pointer) {
  const Value base = resize(pointer.base, Width::wide, true);
  return pointer.offset == 0 ? base : apply("add.b64", {base, constant(pointer.offset, Width::wide)});
}

}  // namespace warpgauge::emulator
