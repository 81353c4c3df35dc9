// A warp is a set of groups, and the one that is deepest in calls and earliest in the code runs. A group that catches
// up with another joins it. A group that spins is deferred until the others cannot go on, so a lane that holds a lock
// always gets to release it.

#include "emulator/run/warp.hpp"

#include <algorithm>
#include <utility>

namespace warpgauge::emulator {
namespace {

using State = Group::State;

constexpr u64 instructions_per_turn = 50'000, patient_turns = 16;

bool runs_before(const Group& a, const Group& b) {
  return a.depth != b.depth ? a.depth > b.depth : a.segment < b.segment;
}

Group* next_group(Warp& warp) {
  Group* best = nullptr;
  for (Group& group : warp.groups) {
    if (group.state == State::ready && (best == nullptr || runs_before(group, *best))) best = &group;
  }
  return best;
}

// The first segment at which another group would have its turn.
const Segment* horizon_of(const Context& context, u32 depth) {
  const std::vector<Segment>& segments = context.launch.code.segments;
  const Segment* horizon = segments.data() + segments.size();
  for (const Group& group : context.warp->groups) {
    if (group.state == State::ready && group.depth == depth) horizon = std::min(horizon, group.segment);
  }
  return horizon;
}

void branch_by_table(Context& context, const Segment& from, u32 depth) {
  const Code& code = context.launch.code;
  const std::vector<u32>& table = code.tables[from.detail];
  const u32* indices = context.banks().at<u32>(from.operands[0]);
  for_each_lane(context.lanes, [&](u32 lane) {
    if (indices[lane] >= table.size())
      throw Halt{context.fault(FaultKind::trap, from.exit_instruction, lane, "a branch index is out of range")};
    park(*context.warp, &code.segments[table[indices[lane]]], lane_bits[lane], depth);
  });
}

void gather_at_barrier(Context& context, Banks banks, const Segment& from) {
  Warp& warp = *context.warp;
  const auto& [number, threads, predicate] = from.operands;
  const u32 barrier = banks.at<u32>(number)[first_lane(context.lanes)] % Block::barrier_count;
  warp.barrier = warp.vote.threads == 0 || warp.barrier == barrier ? barrier : Block::barrier_count;
  warp.barrier_threads = banks.at<u32>(threads)[first_lane(context.lanes)];
  warp.vote.threads += context.lane_count;
  if (const LaneMask in_favour = *banks.at<LaneMask>(predicate) & context.lanes)
    warp.vote.in_favour += std::popcount(in_favour);
}

// Runs lanes until they end, wait, split, meet others or use up the turn. What is left of them is parked.
void run_lanes(Context& context, const Segment* next, LaneMask lanes, u32 depth) {
  Warp& warp = *context.warp;
  const Banks banks = context.banks();
  const Segment* const horizon = horizon_of(context, depth);
  activate(context, lanes);
  while (true) {
    const Segment* const segment = execute(context, banks, *next, horizon);
    next = segment->next;
    switch (segment->exit) {
      case ExitKind::jump: break;
      case ExitKind::branch: {
        const LaneMask taken = *banks.at<LaneMask>(segment->operands[0]) & lanes;
        if (taken == lanes) next = segment->taken;
        if (taken == lanes || taken == 0) break;
        park(warp, segment->taken, taken, depth);
        return park(warp, next, lanes & ~taken, depth);
      }
      case ExitKind::gate:
        if (lanes == warp.alive || can_pass_gate(context, *segment)) break;
        return park(warp, segment, lanes, depth, State::at_gate);
      case ExitKind::barrier:
        gather_at_barrier(context, banks, *segment);
        return park(warp, segment, lanes, depth, State::at_barrier);
      case ExitKind::table: return branch_by_table(context, *segment, depth);
      case ExitKind::call: return enter_call(context, *segment, depth);
      case ExitKind::back: return leave_call(context, depth);
      case ExitKind::exit: warp.alive &= ~lanes; return;
    }
    const bool turn_is_over = next <= segment && context.block->instructions >= context.turn_ends_at;
    if (next >= horizon || turn_is_over) return park(warp, next, lanes, depth);
  }
}

void run_group(Context& context, Group& group) {
  std::vector<Group>& groups = context.warp->groups;
  const Segment* const segment = group.segment;
  const LaneMask lanes = group.lanes;
  const u32 depth = group.depth;
  if (&group != &groups.back()) group = groups.back();
  groups.pop_back();
  run_lanes(context, segment, lanes, depth);
}

bool any_in(const Warp& warp, State state) {
  return std::ranges::any_of(warp.groups, [&](const Group& group) { return group.state == state; });
}

void start_turn(Context& context) {
  context.turn_ends_at = context.block->instructions + instructions_per_turn;
  context.is_spinning = context.has_polled = false;
}

void recall_deferred(Warp& warp) {
  for (const auto& [segment, lanes, depth, state] : std::exchange(warp.groups, {})) {
    park(warp, segment, lanes, depth, state == State::deferred ? State::ready : state);
  }
}

}  // namespace

WarpStatus run_warp(Context& context) {
  Warp& warp = *context.warp;
  start_turn(context);
  while (warp.alive != 0) {
    if (Group* group = next_group(warp)) {
      if (context.block->instructions < context.turn_ends_at) {
        run_group(context, *group);
        continue;
      }
      // Polling for many turns counts as spinning too, in case the values never repeat.
      const bool keeps_polling = context.has_polled && ++warp.polling_turns % patient_turns == 0;
      if (!context.is_spinning && !keeps_polling) return WarpStatus::paused;
      group->state = State::deferred;
      start_turn(context);
      continue;
    }
    if (warp.groups[0].lanes == warp.alive && warp.groups[0].state == State::at_barrier) break;
    if (any_in(warp, State::at_gate) && open_gates(context)) continue;
    if (any_in(warp, State::deferred)) {
      recall_deferred(warp);
      return WarpStatus::spinning;
    }
    if (any_in(warp, State::at_gate)) return WarpStatus::stuck;
    break;
  }
  return warp.alive == 0                        ? WarpStatus::finished
         : warp.barrier == Block::barrier_count ? WarpStatus::stuck
                                                : WarpStatus::at_barrier;
}

}  // namespace warpgauge::emulator
