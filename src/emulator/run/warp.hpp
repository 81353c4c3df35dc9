#pragma once

#include "emulator/run/segments.hpp"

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

// Sets lanes aside, joining them to a group that is at the same place.
inline void park(Warp& warp, const Segment* segment, LaneMask lanes, u32 depth,
                 Group::State state = Group::State::ready) {
  for (Group& other : warp.groups) {
    if (other.segment == segment && other.depth == depth && other.state == state) {
      other.lanes |= lanes;
      return;
    }
  }
  warp.groups.emplace_back(segment, lanes, depth, state);
}

// Whether every lane that the active ones name at this gate is among them. If not, notes whom they wait for.
bool can_pass_gate(Context& context, const Segment& gate);

// Lets through lanes whose partners have all come to gates of the same kind. Returns whether there were any.
bool open_gates(Context& context);

// Each parks the active lanes where they go on.
void enter_call(Context& context, const Segment& from, u32 depth);
void leave_call(Context& context, u32 depth);

// Where a thread's stack ends.
u32& stack_top(Context& context, u32 lane);

}  // namespace warpgauge::emulator
