// Shuffles, votes and the like wait at a gate for the lanes that their mask names. Those may arrive at the same
// instruction, or at another of the same kind with the same mask.

#include <vector>

#include "emulator/lanes/moves.hpp"
#include "emulator/run/warp.hpp"

namespace warpgauge::emulator {
namespace {

using State = Group::State;

// The lanes at gates of this kind whose living partners are all there, with the same mask.
LaneMask complete_parties(const Warp& warp, u32 kind) {
  const std::array<LaneMask, warp_size>& awaited = warp.storage->awaited;
  LaneMask present = 0, complete = 0;
  for (const Group& group : warp.groups) {
    if (group.state == State::at_gate && group.segment->detail == kind) present |= group.lanes;
  }
  for_each_lane(present, [&](u32 lane) {
    LaneMask agreeing = 0;
    for_each_lane(present, [&](u32 other) { agreeing |= awaited[other] == awaited[lane] ? lane_bits[other] : 0; });
    if ((awaited[lane] & warp.alive & ~agreeing) == 0) complete |= lane_bits[lane];
  });
  return complete;
}

void let_through(Context& context, LaneMask lanes) {
  Warp& warp = *context.warp;
  const Banks banks = context.banks();
  alignas(slot_alignment) std::array<std::byte, warp_size * sizeof(u64)> values{};
  std::vector<Group> passing;
  for (Group& group : warp.groups) {
    if ((group.lanes & lanes) == 0) continue;
    const Segment& gate = *group.segment;
    passing.push_back({gate.next, group.lanes & lanes, group.depth});
    merge_lanes(values.data(), banks.at<std::byte>(gate.operands[1]), gate.shared_width, group.lanes & lanes);
    group.lanes &= ~lanes;
  }
  std::erase_if(warp.groups, [](const Group& group) { return group.lanes == 0; });

  context.exchange = {lanes, values.data()};
  for (const Group& group : passing) {
    activate(context, group.lanes);
    context.chain_ends_at = 0;
    enter(context, banks, *group.segment, false);
    park(warp, group.segment->next, group.lanes, group.depth);
  }
  context.exchange = {};
}

}  // namespace

bool can_pass_gate(Context& context, const Segment& gate) {
  Warp& warp = *context.warp;
  const LaneMask* masks = context.banks().at<LaneMask>(gate.operands[0]);
  LaneMask needed = 0;
  for_each_lane(context.lanes, [&](u32 lane) { needed |= warp.storage->awaited[lane] = masks[lane]; });
  return (needed & warp.alive & ~context.lanes) == 0;
}

bool open_gates(Context& context) {
  for (const Group& group : context.warp->groups) {
    if (group.state != State::at_gate) continue;
    if (const LaneMask lanes = complete_parties(*context.warp, group.segment->detail)) {
      let_through(context, lanes);
      return true;
    }
  }
  return false;
}

}  // namespace warpgauge::emulator
