#include "emulator/decode/decode.hpp"

#include "base/error.hpp"
#include "emulator/decode/assembler.hpp"
#include "emulator/decode/builder.hpp"
#include "emulator/instructions/families.hpp"

namespace warpgauge::emulator {
namespace {

// Bounds the stack where the compiler does not turn the ops' tail calls into jumps.
constexpr u32 longest_segment = 400;

class FunctionDrafter {
 public:
  FunctionDrafter(const Layout& layout, const Symbol& function, Code& code)
      : function_(*function.function),
        builder_(layout, function, code),
        segment_at_(function_.instructions.size() + 1) {}

  Draft draft(InstructionId first) {
    const std::vector<bool> is_target = find_targets();
    for (u32 i = 0; i <= function_.instructions.size(); ++i) {
      const DraftSegment& open = segments().back();
      const bool is_empty = open.instruction_count == 0 && open.steps.empty();
      if ((is_target[i] && !is_empty) || open.instruction_count == longest_segment)
        builder_.end_segment(ExitKind::jump);
      segment_at_[i] = builder_.current_segment();
      if (i < function_.instructions.size()) add_instruction(function_.instructions[i], first + i);
    }
    builder_.end_segment(function_.is_kernel ? ExitKind::exit : ExitKind::back);
    for (const auto& [segment, label] : jumps_) {
      segments()[segment].successors.push_back(segment_at_[function_.labels[label].instruction]);
    }
    return std::move(builder_.draft());
  }

 private:
  std::vector<DraftSegment>& segments() { return builder_.draft().segments; }

  // Debug builds have a label on nearly every line. Only those that are jumped to start a segment.
  std::vector<bool> find_targets() const {
    std::vector<bool> is_target(function_.instructions.size() + 1);
    for (const ptx::Instruction& instruction : function_.instructions) {
      for (const Operand& operand : instruction.operands) {
        if (operand.kind != Operand::Kind::label) continue;
        const ptx::Label& label = function_.labels[operand.index];
        is_target[label.instruction] = true;
        for (const u32 entry : label.targets) is_target[function_.labels[entry].instruction] = true;
      }
    }
    return is_target;
  }

  // A guard on anything but a branch becomes a branch around the instruction.
  void add_instruction(const ptx::Instruction& instruction, InstructionId id) {
    builder_.begin_instruction(instruction, id);
    const u32 before = builder_.current_segment();
    bool is_guarded = false;
    try {
      if (instruction.guard && instruction.guard->kind != Operand::Kind::reg) throw Error("its guard is no register");
      if (instruction.opcode == Opcode::bra) return add_branch();
      if (instruction.guard) {
        builder_.end_segment(ExitKind::branch, {builder_.read(*instruction.guard, Type::pred)});
        is_guarded = true;
      }
      instruction.opcode == Opcode::brx ? add_table_branch() : lower(builder_);
    } catch (const Error& error) {
      lower_uncovered(builder_, error.what());
    }
    if (!is_guarded) return;
    builder_.end_segment(ExitKind::jump);
    segments()[before].successors = {builder_.current_segment(), before + 1};
  }

  void add_branch() {
    const u32 label = builder_.operand(0).index, segment = builder_.current_segment();
    if (builder_.operand(0).kind != Operand::Kind::label) throw Error("its target is no label");
    if (const std::optional<Operand>& guard = builder_.instruction().guard) {
      builder_.end_segment(ExitKind::branch, {builder_.read(*guard, Type::pred)});
    } else {
      builder_.end_segment(ExitKind::jump);
      segments()[segment].successors.clear();
    }
    jumps_.emplace_back(segment, label);
  }

  void add_table_branch() {
    const u32 segment = builder_.current_segment();
    if (builder_.operand(1).kind != Operand::Kind::label) throw Error("its targets are no list of labels");
    builder_.end_segment(ExitKind::table, {builder_.read(0, Type::u32)});
    segments()[segment].successors.clear();
    for (const u32 label : function_.labels[builder_.operand(1).index].targets) jumps_.emplace_back(segment, label);
  }

  const ptx::Function& function_;
  Builder builder_;
  std::vector<u32> segment_at_;             // by instruction
  std::vector<std::pair<u32, u32>> jumps_;  // from a segment to a label
};

}  // namespace

Kernel decode(const Symbols& symbols, const Symbol& entry, VectorTarget target) {
  const Layout layout(symbols, entry);
  const auto code = std::make_shared<Code>();
  code->routines = layout.routines;
  code->stack_bytes = layout.stack_bytes;
  code->dynamic_shared_start = layout.dynamic_shared_start;
  Kernel kernel{.module = entry.module,
                .function = entry.function,
                .static_shared_bytes = layout.static_shared_bytes,
                .local_bytes = layout.routines[0].frame_bytes,
                .code = code};

  Assembler assembler(*code, target);
  for (u32 i = 0; i < layout.functions.size(); ++i) {
    const Symbol& symbol = *layout.functions[i];
    Draft draft = FunctionDrafter(layout, symbol, *code).draft(kernel.instructions.size());
    order_segments(draft);
    simplify(draft);
    assembler.add(draft, code->routines[i]);
    if (i > 0) code->routine_at[symbol.address] = i;
    for (const ptx::Instruction& instruction : symbol.function->instructions) {
      kernel.instructions.push_back({symbol.module, symbol.function, &instruction});
    }
  }
  assembler.finish();
  return kernel;
}

}  // namespace warpgauge::emulator
