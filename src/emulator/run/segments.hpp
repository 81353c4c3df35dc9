#pragma once

#include <algorithm>

#include "emulator/run/state.hpp"

// Going from one segment to the next. While the active lanes stay together, the last op of a segment does that itself.
namespace warpgauge::emulator {

// The last op of a segment. Its first slot is a branch's condition.
Handler exit_handler(ExitKind exit, bool is_whole);

inline void activate(Context& context, LaneMask lanes) {
  context.lanes = lanes;
  context.lane_count = lanes == all_lanes ? warp_size : std::popcount(lanes);
}

inline void enter(Context& context, Banks banks, const Segment& segment, bool is_whole) {
  Executions& executions = context.executions[segment.index];
  ++executions.warps;
  executions.lanes += context.lane_count;
  context.block->instructions += segment.instruction_count;
  context.segment = &segment;
  const Op* first = is_whole ? segment.whole : segment.partial;
  first->run(first, banks, context);
}

// Runs `first`, and perhaps more segments before `horizon`. Returns the last, whose exit is still to be taken.
inline const Segment* execute(Context& context, Banks banks, const Segment& first, const Segment* horizon) {
  constexpr u64 longest_chain = 1000;  // bounds the stack where tail calls are not turned into jumps
  context.horizon = horizon;
  context.chain_ends_at = std::min(context.block->instructions + longest_chain, context.turn_ends_at);
  enter(context, banks, first, context.lanes == context.warp->alive);
  return context.segment;
}

}  // namespace warpgauge::emulator
