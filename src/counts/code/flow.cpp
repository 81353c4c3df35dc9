#include "counts/code/flow.hpp"

#include <algorithm>

namespace warpgauge::counts {
namespace {

using ptx::Opcode;
using Kind = ptx::Operand::Kind;

constexpr Index longest_predicated = 14;

bool leaves(const ptx::Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  return opcode == Opcode::bra || opcode == Opcode::brx || opcode == Opcode::ret || opcode == Opcode::exit ||
         opcode == Opcode::trap;
}

// Division and square root bring branches of their own.
bool can_be_predicated(const ptx::Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  return !leaves(instruction) && !is_barrier(instruction) && opcode != Opcode::call && opcode != Opcode::div &&
         opcode != Opcode::rem && opcode != Opcode::sqrt && opcode != Opcode::rcp;
}

}  // namespace

bool is_barrier(const ptx::Instruction& instruction) {
  return (instruction.opcode == Opcode::bar || instruction.opcode == Opcode::barrier) && !instruction.has("warp");
}

bool is_atomic(const ptx::Instruction& instruction) {
  return instruction.opcode == Opcode::atom || instruction.opcode == Opcode::red;
}

bool orders_memory(const ptx::Instruction& instruction) {
  return instruction.has("acquire") || instruction.has("release") || instruction.has("acq_rel");
}

bool accesses_memory(const ptx::Instruction& instruction) {
  return instruction.space != ptx::Space::param && address_of(instruction) != nullptr;
}

const ptx::Operand* address_of(const ptx::Instruction& instruction) {
  const auto address = std::ranges::find(instruction.operands, Kind::address, &ptx::Operand::kind);
  return address == instruction.operands.end() || address->elements.empty() ? nullptr : &*address;
}

Flow::Flow(const ptx::Function& code) : function(code), registers(code.registers.size()) {
  for (Index index = 0; index < size(); ++index) {
    for (const auto read : reads.emplace_back((*this)[index].registers_read()))
      registers[read].readers.push_back(index);
    for (const auto written : writes.emplace_back((*this)[index].registers_written())) {
      registers[written].writers.push_back(index);
    }
    issued_with.push_back(index);
  }
  find_blocks();
  find_loops();
}

std::optional<Index> Flow::branch_target(Index index) const {
  const ptx::Instruction& branch = (*this)[index];
  if (branch.opcode != Opcode::bra || branch.operands.empty() || branch.operands[0].kind != Kind::label) return {};
  return function.labels[branch.operands[0].index].instruction;
}

std::vector<Index> Flow::successors(Index index) const {
  std::vector<Index> next;
  if (const auto target = branch_target(index)) next.push_back(*target);
  if (!leaves((*this)[index]) || (*this)[index].guard) next.push_back(index + 1);
  return next;
}

void Flow::find_blocks() {
  std::vector<Index> arrivals(size() + 1);
  for (Index index = 0; index < size(); ++index) {
    if (const auto target = branch_target(index)) ++arrivals[*target];
  }
  dropped_branch.assign(size(), false);
  for (Index index = 0; index < size(); ++index) {
    const auto target = branch_target(index);
    if (!target || *target <= index || *target > index + 1 + longest_predicated) continue;
    Index end = index + 1;
    while ((*this)[index].guard && end < *target && arrivals[end] == 0 && can_be_predicated((*this)[end])) ++end;
    if (end != *target) continue;
    dropped_branch[index] = true;
    --arrivals[end];
    std::fill(issued_with.begin() + index, issued_with.begin() + end, index);
  }
  for (Index index = 0; index < size(); ++index) {
    const bool after_jump = index == 0 || (*this)[index - 1].opcode == Opcode::call ||
                            (leaves((*this)[index - 1]) && !dropped_branch[index - 1]);
    starts_block.push_back(after_jump || arrivals[index] > 0);
  }
}

// Rare paths are laid out at a function's end and jump back, so not every backward branch closes a loop.
void Flow::find_loops() {
  for (Index index = 0; index < size(); ++index) {
    const auto target = branch_target(index);
    if (!target || *target > index) continue;
    if (reachable(*target, [&](Index from, Index to) { return to <= from || to > index; })[index]) {
      loops.push_back({*target, index});
    }
  }
}

const Flow::Loop* Flow::innermost_loop(Index index) const {
  const Loop* innermost = nullptr;
  for (const Loop& loop : loops) {
    if (loop.holds(index) && (innermost == nullptr || loop.first > innermost->first)) innermost = &loop;
  }
  return innermost;
}

std::vector<bool> Flow::reachable(Index start, const std::function<bool(Index, Index)>& stop) const {
  std::vector<bool> reached(size());
  std::vector<Index> open{start};
  while (!open.empty()) {
    const Index index = open.back();
    open.pop_back();
    if (index >= size() || reached[index]) continue;
    reached[index] = true;
    for (const Index next : successors(index)) {
      if (!stop(index, next)) open.push_back(next);
    }
  }
  return reached;
}

std::optional<Index> Flow::writer(const ptx::Operand& operand) const {
  if (operand.kind != Kind::reg || registers[operand.index].writers.size() != 1) return {};
  return registers[operand.index].writers[0];
}

std::optional<std::int64_t> Flow::constant(const ptx::Operand& operand) const {
  const ptx::Operand* source = &operand;
  if (const auto index = writer(operand); index && (*this)[*index].opcode == Opcode::mov) {
    source = &(*this)[*index].operands.back();
  }
  const bool literal = source->kind == Kind::integer || source->kind == Kind::float32 || source->kind == Kind::float64;
  return literal ? std::optional(source->value) : std::nullopt;
}

const std::vector<Index>& Flow::users(Index index) const {
  static const std::vector<Index> unknown;
  if (writes[index].size() != 1) return unknown;
  const Register& result = registers[writes[index][0]];
  return result.writers.size() == 1 ? result.readers : unknown;
}

void Flow::spread(std::vector<bool>& marked, Towards towards, const std::function<bool(Index)>& stop) const {
  std::vector<Index> open;
  for (Index index = 0; index < size(); ++index) {
    if (marked[index]) open.push_back(index);
  }
  std::vector<bool> followed(registers.size());
  while (!open.empty()) {
    const Index index = open.back();
    open.pop_back();
    for (const std::uint32_t link : towards == Towards::users ? writes[index] : reads[index]) {
      if (followed[link]) continue;
      followed[link] = true;
      for (const Index next : towards == Towards::users ? registers[link].readers : registers[link].writers) {
        if (marked[next] || (stop && stop(next))) continue;
        marked[next] = true;
        open.push_back(next);
      }
    }
  }
}

}  // namespace warpgauge::counts
