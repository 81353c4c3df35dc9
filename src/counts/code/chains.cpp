// A warp issues in order, and ptxas arranges each basic block so that loads start as early as they may. The time that
// a lone warp spends in a block is then the longest chain of dependences through it.

#include <algorithm>
#include <map>

#include "counts/code/passes.hpp"

namespace warpgauge::counts {
namespace {

using ptx::Opcode;
using ptx::Space;

constexpr float branch_steps = 5;             // the predicate's delay, and fetching at the target
constexpr float steps_per_instruction = 0.4;  // of independent work from one warp
constexpr float loads_in_flight = 16;         // ptxas spends no more registers than this on hoisting

void extend(Chain& chain, const Chain& other) {
  if (other.length() > chain.length()) chain = other;
}

bool is_global(const ptx::Instruction& access) {
  return access.space == Space::global || access.space == Space::generic;
}

bool is_global_load(const ptx::Instruction& instruction) {
  return instruction.opcode == Opcode::ld && is_global(instruction);
}

class Scheduler {
 public:
  Scheduler(const Flow& flow, std::span<Entry> entries) : flow_(flow), entries_(entries) {}

  Chain schedule(Index first, Index end) {
    ready_.clear();
    longest_ = fence_ = global_stores_ = shared_stores_ = {};
    float issue = 0, loads = 0;
    for (Index index = first; index < end; ++index) {
      place(index);
      issue += entries_[index].work.issue;
      loads += is_global_load(flow_[index]) ? 1 : 0;
    }
    Chain chain = longest_;
    chain.steps = std::max(chain.steps, issue * steps_per_instruction);
    if (flow_[end - 1].opcode == Opcode::bra && flow_[end - 1].guard) chain.steps += branch_steps;
    if (chain.global_waits > 0) chain.global_waits = std::max(chain.global_waits, loads / loads_in_flight);
    return chain;
  }

 private:
  void place(Index index) {
    const ptx::Instruction& instruction = flow_[index];
    Chain chain;
    for (const std::uint32_t read : flow_.reads[index]) {
      if (const auto known = ready_.find(read); known != ready_.end()) extend(chain, known->second);
    }
    if (is_barrier(instruction) || instruction.opcode == Opcode::membar || instruction.opcode == Opcode::fence) {
      fence_ = chain = longest_;
    }
    const bool waits =
        instruction.opcode == Opcode::cp && (instruction.has("wait_group") || instruction.has("wait_all"));
    if (waits) fence_ = chain = {longest_.steps, longest_.shared_waits, longest_.global_waits + 1};
    chain.steps += entries_[index].work.steps;
    if (accesses_memory(instruction) && instruction.space != Space::constant) return place_access(index, chain);
    extend(longest_, chain);
    for (const std::uint32_t written : flow_.writes[index]) ready_[written] = chain;
  }

  // A load stays behind barriers, and behind any store that might be to the same place.
  void place_access(Index index, Chain chain) {
    const ptx::Instruction& access = flow_[index];
    Chain& stores = is_global(access) ? global_stores_ : shared_stores_;
    if (!access.has("nc")) {
      extend(chain, fence_);
      extend(chain, stores);
    }
    extend(longest_, chain);
    if (access.opcode != Opcode::ld && access.opcode != Opcode::ldmatrix && !access.has("load")) stores = chain;
    (is_global(access) ? chain.global_waits : chain.shared_waits) += 1;
    for (const std::uint32_t written : flow_.writes[index]) {
      if (flow_.registers[written].readers.empty()) continue;
      ready_[written] = chain;
      extend(longest_, chain);
    }
  }

  const Flow& flow_;
  std::span<Entry> entries_;
  std::map<std::uint32_t, Chain> ready_;  // by register: when its value arrives
  Chain longest_, fence_, global_stores_, shared_stores_;
};

bool steps_by_constant(const Flow& flow, Index index) {
  const ptx::Instruction& sum = flow[index];
  return sum.opcode == Opcode::add && !ptx::is_float(sum.type()) && flow.constant(sum.operands.back()) &&
         flow.writes[index] == flow.reads[index];
}

// A short loop that nvcc has unrolled four times, which shows in every operation coming in fours, ptxas unrolls four
// times more if it counts by a constant. Loads that follow a store, or one another, still wait in turn.
void unroll_again(const Flow& flow, Index first, Index end, std::span<Entry> entries) {
  constexpr Index longest = 48;
  if (first == 0 || end - first > longest || flow.branch_target(end - 1) != first) return;
  std::map<Opcode, int> operations;
  bool counted = false;
  for (Index index = first; index < end; ++index) {
    if (ptx::is_float(flow[index].type()) || accesses_memory(flow[index])) ++operations[flow[index].opcode];
    const auto counter = [&](std::uint32_t read) {
      const Index writer = flow.registers[read].writers.empty() ? 0 : flow.registers[read].writers.back();
      return writer >= first && writer < end && steps_by_constant(flow, writer);
    };
    counted |= flow[index].opcode == Opcode::setp && std::ranges::any_of(flow.reads[index], counter);
  }
  const auto in_fours = [](const auto& operation) { return operation.second % further_unrolling == 0; };
  if (!counted || operations.empty() || !std::ranges::all_of(operations, in_fours)) return;
  const emulator::InstructionId before = entries[first - 1].issued_with;
  for (Index index = first; index < end; ++index) {
    if (index + 2 >= end || steps_by_constant(flow, index)) entries[index].overhead_of_loop = before;
  }
  if (!operations.contains(Opcode::st) && entries[first].chain.global_waits < further_unrolling)
    entries[first].waits_of_loop = before;
}

}  // namespace

void find_chains(const Flow& flow, std::span<Entry> entries, std::span<Site> sites) {
  Scheduler scheduler(flow, entries);
  for (Index first = 0, end = 0; first < flow.size(); first = end) {
    for (++end; end < flow.size() && !flow.starts_block[end];) ++end;
    entries[first].chain = scheduler.schedule(first, end);
    unroll_again(flow, first, end, entries);
    const auto block = entries.subspan(first, end - first);
    const auto access = std::ranges::find_if(block, [](const Entry& entry) { return entry.site != 0; });
    if (access != block.end()) sites[access->site].chain_length = entries[first].chain.length();
  }
  for (Index index = 0; index < flow.size(); ++index) entries[index].barrier = is_barrier(flow[index]);
}

}  // namespace warpgauge::counts
