#pragma once

#include "emulator/run/state.hpp"

namespace warpgauge::emulator {

enum class WarpStatus : u8 {
  finished,
  paused,      // its turn is over
  spinning,    // all that can run is waiting for memory to change
  at_barrier,  // every living lane is
  stuck,       // its lanes wait for each other at different places
};

// Gives context.warp a turn.
WarpStatus run_warp(Context& context);

// Sets a group aside, joining it to one that is at the same place.
void park(Warp& warp, const Group& group);

// Counts a segment and runs its ops for context.lanes.
inline void execute(Context& context, Banks banks, const Segment& segment, bool is_whole, u32 lane_count) {
  Executions& executions = context.executions[segment.index];
  ++executions.warps;
  executions.lanes += lane_count;
  context.block->instructions += segment.instruction_count;
  const Op* first = is_whole ? segment.whole : segment.partial;
  first->run(first, banks, context);
}

// Whether every lane that the group's lanes name at its gate is among them. If not, notes whom they wait for.
bool can_pass_gate(Context& context, const Group& group);

// Lets through lanes whose partners have all come to gates of the same kind. Returns whether there were any.
bool open_gates(Context& context);

// Each parks the group's lanes where they go on.
void enter_call(Context& context, const Group& group);
void leave_call(Context& context, const Group& group);

// Where a thread's stack ends.
u32& stack_top(Context& context, u32 lane);

}  // namespace warpgauge::emulator
