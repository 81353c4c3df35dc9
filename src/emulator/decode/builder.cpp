#include "emulator/decode/builder.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "emulator/lanes/address_shape.hpp"
#include "emulator/lanes/moves.hpp"
#include "emulator/lanes/table.hpp"

namespace warpgauge::emulator {

Width width_of(Type type) {
  if (type == Type::pred) return Width::predicate;
  return size_of(type) > sizeof(u32) ? Width::wide : Width::word;
}

// Register r is value r + 1. The carry flag follows the registers.
Builder::Builder(const Layout& layout, const Symbol& function, Code& code)
    : layout_(layout), function_(function), code_(code), register_types_(function.function->registers) {
  for (u32 i = 0; i < function.function->registers.size(); ++i) {
    if (register_types_[i] != Type::b128) continue;
    upper_halves_[i] = register_types_.size();
    register_types_.push_back(Type::b64);
  }
  for (const Type type : register_types_) fresh(width_of(type));
  first_temporary_ = fresh(Width::word) + 1;
  draft_.segments.emplace_back();
}

Value Builder::carry() { return first_temporary_ - 1; }

bool Builder::is_ever_read(const Operand& operand) {
  if (is_read_.empty()) {
    is_read_.resize(register_types_.size());
    for (const ptx::Instruction& each : function().instructions) {
      for (const u32 index : each.registers_read()) is_read_[index] = true;
    }
  }
  return operand.kind == Operand::Kind::reg ? is_read_[operand.index] : operand.kind != Operand::Kind::sink;
}

Type Builder::type(std::size_t index) const {
  if (index >= instruction_->types.size()) throw Error("a type is missing");
  return instruction_->types[index];
}

const Operand& Builder::operand(std::size_t index) const {
  if (index >= operand_count()) throw Error("an operand is missing");
  return instruction_->operands[index];
}

void Builder::allow_only(std::string_view modifiers) const {
  const std::vector<std::string_view> allowed = split(modifiers, '.'), words = instruction_->words();
  for (const std::string_view word : std::span(words).subspan(1)) {
    const bool is_cache_hint = word.starts_with("L1::") || word.starts_with("L2::");
    const bool is_vector = word.size() == 2 && word[0] == 'v' && word[1] - '0' == instruction_->vector_size;
    if (is_cache_hint || is_vector || ptx::type_named(word) != Type::none || ptx::space_named(word)) continue;
    if (std::ranges::find(allowed, word) == allowed.end()) throw Error("the modifier .{} is not known", word);
  }
}

Value Builder::fresh(Width width) {
  draft_.widths.push_back(width);
  return draft_.widths.size() - 1;
}

Value Builder::constant(u64 bits, Width width) {
  if (width == Width::predicate) bits = bits != 0 ? all_lanes : 0;
  if (width == Width::word) bits = static_cast<u32>(bits);
  const auto [entry, is_new] = constants_.try_emplace({bits, width});
  if (is_new) {
    entry->second = fresh(width);
    draft_.constants[entry->second] = bits;
    draft_.launch_steps.push_back({.handlers = constant_handlers(width),
                                   .outputs = {entry->second},
                                   .offset = static_cast<s32>(bits >> 32),
                                   .flags = static_cast<u32>(bits)});
  }
  return entry->second;
}

void Builder::add(Step step) {
  step.instruction = id_;
  draft_.segments.back().steps.push_back(std::move(step));
}

Value Builder::compute(Width result, Step step) {
  const Value value = fresh(result);
  step.outputs = {value};
  add(std::move(step));
  return value;
}

Value Builder::copy(Value value) {
  return compute(width(value), {.handlers = copy_handlers(width(value)), .inputs = {value}});
}

// With .ftz, f32 arithmetic leaves the flushing to the CPU. Other f32 instructions have steps that do it.
Denormals Builder::denormals() const {
  const auto is_other_real = [](Type type) { return is_float(type) && type != Type::f32; };
  if (!has("ftz") || std::ranges::any_of(instruction_->types, is_other_real)) return Denormals::kept;
  constexpr std::array arithmetic = {Opcode::add, Opcode::sub, Opcode::mul,  Opcode::fma,  Opcode::mad,
                                     Opcode::div, Opcode::rcp, Opcode::sqrt, Opcode::rsqrt};
  const bool is_arithmetic = std::ranges::find(arithmetic, instruction_->opcode) != arithmetic.end();
  return cpu_can_flush && is_arithmetic ? Denormals::flushed : Denormals::either;
}

Value Builder::apply(std::string_view name, std::vector<Value> inputs, Rounding rounding) {
  const Row* row = find_row(name);
  if (row == nullptr) throw Error("it has no such form");
  const auto fits = [&](Value value, Type type) { return width(value) == width_of(type); };
  if (!std::ranges::equal(inputs, row->arguments, fits)) throw Error("its operands do not fit it");
  const bool is_fixed =
      row->controls > 0 && std::ranges::all_of(std::span(inputs).last(row->controls),
                                               [&](Value value) { return draft_.constants.contains(value); });
  const bool has_reals = is_float(row->result) || std::ranges::any_of(row->arguments, ptx::is_float);
  return compute(width_of(row->result), {.handlers = is_fixed ? row->with_fixed_controls : row->handlers,
                                         .inputs = std::move(inputs),
                                         .rounding = rounding,
                                         .denormals = has_reals ? denormals() : Denormals::either,
                                         .row = row});
}

// The shape of a constant does not depend on which lanes are active.
Value Builder::shape_of(Value address, u32 bytes) {
  return compute(Width::shape,
                 {.handlers = shape_handlers(width(address) == Width::wide ? IndexKind::wide : IndexKind::signed_word),
                  .inputs = {address},
                  .level = draft_.constants.contains(address) ? Level::launch : Level::thread,
                  .offset = 1,
                  .flags = bytes,
                  .denormals = Denormals::either});
}

// A result that the latest step has just made goes straight to its target.
void Builder::overwrite(Value target, Value value) {
  std::vector<Step>& steps = draft_.segments.back().steps;
  if (value >= first_temporary_ && !steps.empty()) {
    if (const auto output = std::ranges::find(steps.back().outputs, value); output != steps.back().outputs.end()) {
      *output = target;
      return;
    }
  }
  add({.handlers = copy_handlers(width(target)),
       .outputs = {target},
       .inputs = {value},
       .denormals = Denormals::either});
}

void Builder::begin_instruction(const ptx::Instruction& instruction, InstructionId id) {
  instruction_ = &instruction;
  id_ = id;
  DraftSegment& segment = draft_.segments.back();
  if (segment.instruction_count++ == 0) segment.first_instruction = id;
}

void Builder::end_segment(ExitKind exit, std::vector<Value> operands, u32 detail) {
  DraftSegment& segment = draft_.segments.back();
  segment.exit = exit;
  segment.operands = std::move(operands);
  segment.detail = detail;
  segment.exit_instruction = id_;
  if (exit != ExitKind::exit && exit != ExitKind::back) segment.successors = {current_segment() + 1};
  draft_.segments.emplace_back();
}

}  // namespace warpgauge::emulator
