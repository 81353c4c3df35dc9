#include "emulator/run/segments.hpp"

namespace warpgauge::emulator {
namespace {

void stop(const Op* /*op*/, Banks /*banks*/, Context& /*context*/) { leave_wide_vectors(); }

// This comes between vector ops, so it must use no baseline vector instruction: see CMakeLists.txt.
template <bool is_branch, bool is_whole>
void go_on(const Op* op, Banks banks, Context& context) {
  const Segment& segment = *context.segment;
  const Segment* next = segment.next;
  if constexpr (is_branch) {
    const LaneMask taken = *banks.at<LaneMask>(op->slots[0]) & context.lanes;
    if (taken != 0 && taken != context.lanes) return stop(op, banks, context);
    if (taken != 0) next = segment.taken;
  }
  if ((!is_whole && next >= context.horizon) || context.block->instructions >= context.chain_ends_at)
    return stop(op, banks, context);
  enter(context, banks, *next, is_whole);
}

}  // namespace

Handler exit_handler(ExitKind exit, bool is_whole) {
  if (exit == ExitKind::branch) return is_whole ? go_on<true, true> : go_on<true, false>;
  if (exit == ExitKind::jump) return is_whole ? go_on<false, true> : go_on<false, false>;
  return exit == ExitKind::gate && is_whole ? go_on<false, true> : stop;
}

}  // namespace warpgauge::emulator
