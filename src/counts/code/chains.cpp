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

class Scheduler {
 public:
  Scheduler(const Flow& flow, std::span<Entry> entries) : flow_(flow), entries_(entries) {}

  // A load that the block does not use is waited for where it is used, unless that lies across a loop's edge.
  Chain schedule(Index first, Index end) {
    ready_.clear();
    longest_ = fence_ = global_stores_ = shared_stores_ = {};
    float issue = 0, loads = 0;
    for (Index index = first; index < end; ++index) {
      place(index);
      issue += entries_[index].work.issue;
      loads += accesses_memory(flow_[index]) && is_global(flow_[index]) && flow_[index].opcode == Opcode::ld ? 1 : 0;
    }
    const bool at_loop_edge = std::ranges::any_of(
        flow_.loops, [&](const Flow::Loop& loop) { return loop.first == end || loop.last + 1 == end; });
    for (const auto& [result, arrival] : in_flight_) extend(longest_, at_loop_edge ? arrival : Chain{});
    std::erase_if(in_flight_, [&](const auto& load) { return load.second.global_waits <= longest_.global_waits; });
    for (auto& [result, arrival] : in_flight_) arrival = {.global_waits = 1};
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
      if (const auto load = in_flight_.find(read); load != in_flight_.end()) extend(chain, load->second);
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
      (is_global(access) ? in_flight_ : ready_)[written] = chain;
      if (!is_global(access)) extend(longest_, chain);
    }
  }

  const Flow& flow_;
  std::span<Entry> entries_;
  std::map<std::uint32_t, Chain> ready_, in_flight_;  // by register: when its value arrives
  Chain longest_, fence_, global_stores_, shared_stores_;
};

}  // namespace

void find_chains(const Flow& flow, std::span<Entry> entries, std::span<Site> sites) {
  Scheduler scheduler(flow, entries);
  for (Index first = 0, end = 0; first < flow.size(); first = end) {
    for (++end; end < flow.size() && !flow.starts_block[end];) ++end;
    entries[first].chain = scheduler.schedule(first, end);
    const auto block = entries.subspan(first, end - first);
    const auto access = std::ranges::find_if(block, [](const Entry& entry) { return entry.site != 0; });
    if (access != block.end()) sites[access->site].chain_length = entries[first].chain.length();
  }
  for (Index index = 0; index < flow.size(); ++index) entries[index].barrier = is_barrier(flow[index]);
}

}  // namespace warpgauge::counts
