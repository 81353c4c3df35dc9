#include "emulator/decode/layout.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "base/error.hpp"

namespace warpgauge::emulator {
namespace {

using ptx::Space;

constexpr u64 largest_space = 1 << 24;
constexpr u32 room_for_recursion = 32 * 1024;  // a thread's, on top of one frame for each function
constexpr u32 dynamic_shared_alignment = 16;

class Planner {
 public:
  explicit Planner(Layout& layout) : layout_(layout) {}

  void plan(const Symbol& entry) {
    reach(&entry);
    for (std::size_t i = 0; i < layout_.functions.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
      scan(*layout_.functions[i]);
      plan_frame(*layout_.functions[i]->function);
    }
    layout_.static_shared_bytes = shared_end_ - shared_base;
    u32 alignment = dynamic_shared_alignment;
    for (const ptx::Variable* variable : dynamic_) alignment = std::max(alignment, variable->alignment);
    layout_.dynamic_shared_start = dynamic_.empty() ? shared_end_ : ptx::align_up(shared_end_, alignment);
    for (const ptx::Variable* variable : dynamic_) layout_.offsets[variable] = layout_.dynamic_shared_start;

    u64 stack_bytes = stack_can_grow_ ? room_for_recursion : 0;
    for (const Routine& routine : layout_.routines) {
      stack_bytes +=
          layout_.routines.size() == 1 ? routine.frame_bytes : ptx::align_up(routine.frame_bytes, frame_alignment);
    }
    layout_.stack_bytes = std::min(stack_bytes, largest_space);
  }

 private:
  void reach(const Symbol* function) {
    if (reached_.insert(function).second) layout_.functions.push_back(function);
  }

  void scan(const Symbol& function) {
    for (const ptx::Instruction& instruction : function.function->instructions) {
      const bool is_call = instruction.opcode == ptx::Opcode::call;
      if (is_call && instruction.operands[1].kind == ptx::Operand::Kind::reg) reach_indirect_callees();
      stack_can_grow_ |= instruction.opcode == ptx::Opcode::stack_alloc;
      for (const ptx::Operand& operand : instruction.operands) {
        for_each_symbol(operand, [&](std::string_view name) {
          const Symbol* symbol = layout_.symbols.find(*function.module, name);
          if (symbol == nullptr) return;
          if (symbol->variable && symbol->variable->space == Space::shared) plan_shared(*symbol->variable);
          if (symbol->function && is_call && !symbol->function->is_kernel) {
            stack_can_grow_ |= reached_.contains(symbol);  // a cycle has such a call, though not each is in a cycle
            reach(symbol);
          }
        });
      }
    }
  }

  void reach_indirect_callees() {
    stack_can_grow_ = true;
    if (std::exchange(has_indirect_call_, true)) return;
    for (const Symbol* function : layout_.symbols.functions_with_address_taken()) reach(function);
  }

  u32 place(const ptx::Variable& variable, u32& end) {
    const u64 offset = ptx::align_up(end, variable.alignment);
    if (offset + variable.size > largest_space) {
      throw Error("{} ({} bytes) does not fit in {} memory", variable.name, variable.size, name_of(variable.space));
    }
    end = offset + variable.size;
    return layout_.offsets[&variable] = offset;
  }

  void plan_shared(const ptx::Variable& variable) {
    if (variable.size == 0) {
      dynamic_.push_back(&variable);
    } else if (!layout_.offsets.contains(&variable)) {
      place(variable, shared_end_);
    }
  }

  void plan_frame(const ptx::Function& function) {
    Routine& routine = layout_.routines.emplace_back();
    for (u32 i = function.is_kernel ? function.parameter_count : 0; i < function.variables.size(); ++i) {
      const ptx::Variable& variable = function.variables[i];
      if (variable.space == Space::shared) {
        plan_shared(variable);
        continue;
      }
      const Extent extent{place(variable, routine.frame_bytes), static_cast<u32>(variable.size)};
      if (i < function.parameter_count + function.result_count) {
        (i < function.parameter_count ? routine.signature.arguments : routine.signature.results).push_back(extent);
      }
    }
  }

  Layout& layout_;
  std::unordered_set<const Symbol*> reached_;
  std::vector<const ptx::Variable*> dynamic_;
  u32 shared_end_ = shared_base;
  bool stack_can_grow_ = false, has_indirect_call_ = false;
};

}  // namespace

Layout::Layout(const Symbols& symbols, const Symbol& entry) : symbols(symbols) { Planner(*this).plan(entry); }

}  // namespace warpgauge::emulator
