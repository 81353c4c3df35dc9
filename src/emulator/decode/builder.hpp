#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "emulator/decode/draft.hpp"
#include "emulator/decode/layout.hpp"

namespace warpgauge::emulator {

using ptx::Opcode;
using ptx::Operand;
using ptx::Space;
using ptx::Type;

Width width_of(Type type);

// An address as a value, which may be 32 or 64 bits wide, plus a constant.
struct Pointer {
  Value base = 0;
  s64 offset = 0;
  Space space = Space::generic;
  bool is_unreported = false;  // to observers: parameters and barriers
};

// Drafts one function, an instruction at a time. Whatever it cannot make sense of is an Error, which becomes a step
// that stops the run when it is reached.
class Builder {
 public:
  Builder(const Layout& layout, const Symbol& function, Code& code);

  // The instruction being drafted.
  const ptx::Instruction& instruction() const { return *instruction_; }
  InstructionId id() const { return id_; }
  bool has(std::string_view modifier) const { return instruction_->has(modifier); }
  Type type(std::size_t index = 0) const;
  Denormals denormals() const;
  const Operand& operand(std::size_t index) const;
  std::size_t operand_count() const { return instruction_->operands.size(); }
  void allow_only(std::string_view modifiers) const;  // "a.b.c"; types, spaces and vector sizes are always allowed

  // Values.
  Value fresh(Width width);
  Width width(Value value) const { return draft_.widths[value]; }
  Value constant(u64 bits, Width width = Width::word);
  Value carry();
  Value copy(Value value);
  Value resize(Value value, Width wanted, bool is_signed = false);
  bool is_ever_read(const Operand& operand);
  Type register_type(const Operand& operand) const { return register_types_[operand.index]; }
  Value read(const Operand& operand, Type type);
  Value read(std::size_t index, Type type) { return read(operand(index), type); }
  Pointer pointer(const Operand& address, Space space);
  Value address_value(const Pointer& pointer);
  Extent frame_extent(const Operand& variable) const;

  // A list's elements, a 128-bit register's halves, or the operand alone.
  std::vector<Operand> parts(const Operand& operand) const;

  // Stores a value, which must not be used afterwards.
  void write(const Operand& operand, Value value, Type type);
  void write(Value value, Type type) { write(operand(0), value, type); }
  void write_each(const Operand& list, std::span<const Value> values, Type type);
  void overwrite(Value target, Value value);

  // Steps.
  void add(Step step);
  Value compute(Width result, Step step);  // adds a step with one new output
  Value apply(std::string_view row, std::vector<Value> inputs, Rounding rounding = Rounding::nearest);
  Value shape_of(Value address, u32 bytes);

  // Segments. `end_segment` goes on in a new one, which is its first successor if the exit leads on.
  void begin_instruction(const ptx::Instruction& instruction, InstructionId id);
  void end_segment(ExitKind exit, std::vector<Value> operands = {}, u32 detail = 0);
  u32 current_segment() const { return draft_.segments.size() - 1; }

  Draft& draft() { return draft_; }
  Code& code() { return code_; }
  const ptx::Function& function() const { return *function_.function; }
  const Symbol* find_symbol(std::string_view name) const { return layout_.symbols.find(*function_.module, name); }

 private:
  Value read_register(const Operand& operand, Type type);
  Pointer locate_variable(const Operand& operand);

  const Layout& layout_;
  const Symbol& function_;
  Code& code_;
  Draft draft_;
  const ptx::Instruction* instruction_ = nullptr;
  InstructionId id_ = 0;
  Value first_temporary_ = 0;
  std::vector<Type> register_types_;  // 128-bit registers get a second one for the upper half
  std::map<u32, u32> upper_halves_;   // by register
  std::vector<bool> is_read_;         // by register, once it is asked for
  std::map<std::pair<u64, Width>, Value> constants_;
};

}  // namespace warpgauge::emulator
