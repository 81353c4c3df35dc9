// A warp is a set of groups, and the one that is deepest in calls and earliest in the code runs. A group that catches
// up with another joins it. A group that spins is deferred until the others cannot go on, so a lane that holds a lock
// always gets to release it.

#include "emulator/run/warp.hpp"

#include <algorithm>
#include <utility>

namespace warpgauge::emulator {
namespace {

using State = Group::State;

constexpr u64 instructions_per_turn = 50'000;

bool runs_before(const Group& a, const Group& b) {
  return a.depth != b.depth ? a.depth > b.depth : a.segment < b.segment;
}

bool take_next_group(Warp& warp, Group& next) {
  Group* best = nullptr;
  for (Group& group : warp.groups) {
    if (group.state == State::ready && (best == nullptr || runs_before(group, *best))) best = &group;
  }
  if (best == nullptr) return false;
  next = *best;
  *best = warp.groups.back();
  warp.groups.pop_back();
  return true;
}

// The first segment at which another group would have its turn.
const Segment* horizon_of(const Context& context, const Group& running) {
  const std::vector<Segment>& segments = context.launch.code.segments;
  const Segment* horizon = segments.data() + segments.size();
  for (const Group& group : context.warp->groups) {
    if (group.state == State::ready && group.depth == running.depth) horizon = std::min(horizon, group.segment);
  }
  return horizon;
}

void branch_by_table(Context& context, const Group& group) {
  const Code& code = context.launch.code;
  const std::vector<u32>& table = code.tables[group.segment->detail];
  const u32* indices = context.banks().at<u32>(group.segment->operands[0]);
  for_each_lane(group.lanes, [&](u32 lane) {
    if (indices[lane] >= table.size()) {
      throw Halt{
          context.fault(FaultKind::trap, group.segment->exit_instruction, lane, "a branch index is out of range")};
    }
    park(*context.warp, {&code.segments[table[indices[lane]]], lane_bits[lane], group.depth});
  });
}

void gather_at_barrier(Context& context, Banks banks, const Group& group, u32 lane_count) {
  Warp& warp = *context.warp;
  const auto& [number, threads, predicate] = group.segment->operands;
  const u32 barrier = banks.at<u32>(number)[first_lane(group.lanes)] % Block::barrier_count;
  warp.barrier = warp.vote.threads == 0 || warp.barrier == barrier ? barrier : Block::barrier_count;
  warp.barrier_threads = banks.at<u32>(threads)[first_lane(group.lanes)];
  warp.vote.threads += lane_count;
  if (const LaneMask in_favour = *banks.at<LaneMask>(predicate) & group.lanes)
    warp.vote.in_favour += std::popcount(in_favour);
  park(warp, {group.segment, group.lanes, group.depth, State::at_barrier});
}

// Runs the group until it ends, waits, splits, meets another or uses up the turn. What is left of it is parked.
void run_group(Context& context, Group group) {
  Warp& warp = *context.warp;
  const Banks banks = context.banks();
  const Segment* const horizon = horizon_of(context, group);
  const bool is_whole = group.lanes == warp.alive;
  const u32 lane_count = group.lanes == all_lanes ? warp_size : std::popcount(group.lanes);
  context.lanes = group.lanes;
  while (true) {
    const Segment* const segment = group.segment;
    execute(context, banks, *segment, is_whole, lane_count);
    const Segment* next = segment->next;
    if (segment->exit == ExitKind::branch) {
      const LaneMask taken = *banks.at<LaneMask>(segment->operands[0]) & group.lanes;
      if (taken == group.lanes) {
        next = segment->taken;
      } else if (taken != 0) {
        park(warp, {segment->taken, taken, group.depth});
        return park(warp, {next, group.lanes & ~taken, group.depth});
      }
    } else if (segment->exit == ExitKind::gate) {
      if (!is_whole && !can_pass_gate(context, group))
        return park(warp, {segment, group.lanes, group.depth, State::at_gate});
    } else if (segment->exit != ExitKind::jump) {
      break;
    }
    group.segment = next;
    if (next >= horizon) return park(warp, group);
    if (next <= segment && context.block->instructions >= context.turn_ends_at) return park(warp, group);
  }
  switch (group.segment->exit) {
    case ExitKind::barrier: return gather_at_barrier(context, banks, group, lane_count);
    case ExitKind::table: return branch_by_table(context, group);
    case ExitKind::call: return enter_call(context, group);
    case ExitKind::back: return leave_call(context, group);
    default: warp.alive &= ~group.lanes;
  }
}

bool any_in(const Warp& warp, State state) {
  return std::ranges::any_of(warp.groups, [&](const Group& group) { return group.state == state; });
}

void start_turn(Context& context) {
  context.turn_ends_at = context.block->instructions + instructions_per_turn;
  context.is_spinning = context.has_polled = false;
}

void recall_deferred(Warp& warp) {
  for (Group group : std::exchange(warp.groups, {})) {
    if (group.state == State::deferred) group.state = State::ready;
    park(warp, group);
  }
}

}  // namespace

void park(Warp& warp, const Group& group) {
  for (Group& other : warp.groups) {
    if (other.segment == group.segment && other.depth == group.depth && other.state == group.state) {
      other.lanes |= group.lanes;
      return;
    }
  }
  warp.groups.push_back(group);
}

WarpStatus run_warp(Context& context) {
  Warp& warp = *context.warp;
  start_turn(context);
  for (Group group; true;) {
    if (!take_next_group(warp, group)) {
      if (warp.alive == 0) return WarpStatus::finished;
      if (any_in(warp, State::at_gate) && open_gates(context)) continue;
      if (any_in(warp, State::deferred)) break;
      return any_in(warp, State::at_gate) || warp.barrier == Block::barrier_count ? WarpStatus::stuck
                                                                                  : WarpStatus::at_barrier;
    }
    if (context.block->instructions < context.turn_ends_at) {
      run_group(context, group);
      continue;
    }
    // A whole turn with polling in it counts as spinning too, in case the values never repeat.
    if (context.is_spinning || context.has_polled) group.state = State::deferred;
    park(warp, group);
    if (group.state == State::ready) return WarpStatus::paused;
    start_turn(context);
  }
  recall_deferred(warp);
  return WarpStatus::spinning;
}

}  // namespace warpgauge::emulator
