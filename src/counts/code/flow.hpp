#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "ptx/module.hpp"

namespace warpgauge::counts {

using Index = std::uint32_t;  // of an instruction in its function

// How control and values move through one function.
class Flow {
 public:
  struct Loop {
    Index first = 0, last = 0;

    bool holds(Index index) const { return first <= index && index <= last; }
  };

  struct Register {
    std::vector<Index> writers, readers;  // in order
  };

  explicit Flow(const ptx::Function& function);

  const ptx::Function& function;
  std::vector<std::vector<std::uint32_t>> reads, writes;  // each instruction's registers
  std::vector<Register> registers;
  std::vector<Loop> loops;

  // ptxas turns a branch over a few instructions into predicates, so they issue as often as the branch did.
  std::vector<Index> issued_with;
  std::vector<bool> dropped_branch;
  std::vector<bool> starts_block;  // a stretch that ptxas schedules as one

  Index size() const { return static_cast<Index>(function.instructions.size()); }
  const ptx::Instruction& operator[](Index index) const { return function.instructions[index]; }

  std::optional<Index> branch_target(Index index) const;
  const Loop* innermost_loop(Index index) const;

  // The instructions that control can reach from `start` without passing one for which `stop` holds.
  std::vector<bool> reachable(Index start, const std::function<bool(Index from, Index to)>& stop) const;

  // Of a register that is written in one place only.
  std::optional<Index> writer(const ptx::Operand& operand) const;
  std::optional<std::int64_t> constant(const ptx::Operand& operand) const;

  // The instructions that use this one's result, if nothing else writes it.
  const std::vector<Index>& users(Index index) const;

  // Marks, besides those marked already, every instruction that uses their results, or that they use the results of.
  // It goes no further than one for which `stop` holds, which stays unmarked.
  enum class Towards : std::uint8_t { users, sources };
  void spread(std::vector<bool>& marked, Towards towards, const std::function<bool(Index)>& stop = {}) const;

 private:
  std::vector<Index> successors(Index index) const;
  void find_blocks();
  void find_loops();
};

bool is_barrier(const ptx::Instruction& instruction);

bool is_atomic(const ptx::Instruction& instruction);
bool orders_memory(const ptx::Instruction& instruction);

// ld, st, atom and the like, unless they only pass parameters.
bool accesses_memory(const ptx::Instruction& instruction);

const ptx::Operand* address_of(const ptx::Instruction& instruction);

}  // namespace warpgauge::counts
