// Threads that signal each other through memory, rather than at barriers.

#include "counts/code/passes.hpp"

namespace warpgauge::counts {

using ptx::Opcode;
using ptx::Space;

bool synchronizes_by_hand(const Flow& flow) {
  bool fences = false, flags = false;
  for (const ptx::Instruction& instruction : flow.function.instructions) {
    fences |= instruction.opcode == Opcode::fence || instruction.opcode == Opcode::membar;
    if (instruction.opcode == Opcode::mbarrier) return true;
    if (!accesses_memory(instruction)) continue;
    const bool may_be_shared =
        instruction.space == Space::shared || (instruction.space == Space::generic && instruction.has("cta"));
    if (!may_be_shared) continue;
    if (orders_memory(instruction) || instruction.has("exch")) return true;
    flags |= instruction.has("volatile") || instruction.has("relaxed") || is_atomic(instruction);
  }
  return fences && flags;
}

bool polls_memory(const Flow& flow) {
  for (Index index = 0; index < flow.size(); ++index) {
    const ptx::Instruction& access = flow[index];
    const bool fresh = access.has("volatile") || access.has("relaxed") || access.has("cg") || access.has("cv") ||
                       orders_memory(access);
    const bool reads =
        (access.opcode == Opcode::ld && fresh) || (access.opcode == Opcode::atom && !flow.users(index).empty());
    if (reads && access.space != Space::shared && flow.innermost_loop(index) != nullptr) return true;
  }
  return false;
}

}  // namespace warpgauge::counts
