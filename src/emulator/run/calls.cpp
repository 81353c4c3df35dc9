// Each function has registers of its own in the warp's file, so a call only moves the frame pointer and copies the
// arguments. A function that a thread enters again has that thread's registers saved first.

#include <algorithm>
#include <cstring>
#include <ranges>

#include "base/error.hpp"
#include "emulator/run/warp.hpp"

namespace warpgauge::emulator {
namespace {

constexpr std::size_t deepest_call = 4096;

void copy_extents(std::byte* to, const std::vector<Extent>& places, const std::byte* from,
                  const std::vector<Extent>& sources) {
  for (std::size_t i = 0; i < std::min(places.size(), sources.size()); ++i) {
    std::memmove(to + places[i].offset, from + sources[i].offset, std::min(places[i].size, sources[i].size));
  }
}

void save_registers(Banks banks, const Routine& routine, u32 lane, std::vector<u64>& saved) {
  for (const auto& [slot, width] : routine.registers) {
    if (width == Width::predicate) saved.push_back(*banks.at<LaneMask>(slot) & lane_bits[lane]);
    if (width == Width::word) saved.push_back(banks.at<u32>(slot)[lane]);
    if (width == Width::wide) saved.push_back(banks.at<u64>(slot)[lane]);
  }
}

void restore_registers(Banks banks, const Routine& routine, u32 lane, std::vector<u64>& saved) {
  for (const auto& [slot, width] : routine.registers | std::views::reverse) {
    if (width == Width::predicate)
      *banks.at<LaneMask>(slot) = (*banks.at<LaneMask>(slot) & ~lane_bits[lane]) | saved.back();
    if (width == Width::word) banks.at<u32>(slot)[lane] = saved.back();
    if (width == Width::wide) banks.at<u64>(slot)[lane] = saved.back();
    saved.pop_back();
  }
}

std::byte* local_memory(const Context& context, u32 lane) {
  return context.warp->storage->local.data() + std::size_t{lane} * context.launch.stack_stride();
}

const Routine& find_routine(const Context& context, const Segment& from, u32 lane, Address address) {
  const Code& code = context.launch.code;
  const auto found = code.routine_at.find(address);
  if (found != code.routine_at.end()) return code.routines[found->second];
  throw Halt{context.fault(FaultKind::trap, from.exit_instruction, lane,
                           fmt::format("a call goes to {:#x}, which is no function's address", address))};
}

void push_frame(Context& context, Banks banks, const Segment& from, const Routine& routine, u32 lane) {
  const Code& code = context.launch.code;
  ThreadStack& stack = context.warp->storage->stacks[lane];
  u32 &frame = banks.at<u32>(frame_slot)[lane], &top = stack_top(context, lane);
  const u32 new_frame = ptx::align_up(top, frame_alignment);
  if (new_frame + routine.frame_bytes > code.stack_bytes || stack.calls.size() == deepest_call) {
    throw Halt{context.fault(FaultKind::stack_overflow, from.exit_instruction, lane,
                             fmt::format("after {} nested calls", stack.calls.size()))};
  }
  const bool is_active = std::ranges::find(stack.calls, &routine, &Call::routine) != stack.calls.end();
  if (is_active) save_registers(banks, routine, lane, stack.saved);
  stack.calls.push_back({&from, &routine, frame, top, is_active});
  std::byte* local = local_memory(context, lane);
  copy_extents(local + new_frame, routine.signature.arguments, local + frame, code.calls[from.detail].arguments);
  frame = new_frame;
  top = new_frame + routine.frame_bytes;
}

}  // namespace

u32& stack_top(Context& context, u32 lane) {
  WarpStorage& storage = *context.warp->storage;
  if (!storage.has_used_stacks) {
    storage.has_used_stacks = true;
    for (ThreadStack& stack : storage.stacks) {
      stack.calls.clear();
      stack.saved.clear();
      stack.top = context.launch.code.routines[0].frame_bytes;
    }
  }
  return storage.stacks[lane].top;
}

void enter_call(Context& context, const Segment& from, u32 depth) {
  const Banks banks = context.banks();
  const Address* addresses = banks.at<Address>(from.operands[0]);
  for (LaneMask left = context.lanes; left != 0;) {
    const Address address = addresses[first_lane(left)];
    const Routine& routine = find_routine(context, from, first_lane(left), address);
    LaneMask together = 0;
    for_each_lane(left, [&](u32 lane) {
      if (addresses[lane] != address) return;
      push_frame(context, banks, from, routine, lane);
      together |= lane_bits[lane];
    });
    park(*context.warp, routine.entry, together, depth + 1);
    left &= ~together;
  }
}

void leave_call(Context& context, u32 depth) {
  const Banks banks = context.banks();
  for_each_lane(context.lanes, [&](u32 lane) {
    ThreadStack& stack = context.warp->storage->stacks[lane];
    const Call call = stack.calls.back();
    stack.calls.pop_back();
    u32& frame = banks.at<u32>(frame_slot)[lane];
    std::byte* local = local_memory(context, lane);
    const Signature& wanted = context.launch.code.calls[call.from->detail];
    copy_extents(local + call.frame, wanted.results, local + frame, call.routine->signature.results);
    if (call.saved_registers) restore_registers(banks, *call.routine, lane, stack.saved);
    frame = call.frame;
    stack.top = call.stack_top;
    park(*context.warp, call.from->next, lane_bits[lane], depth - 1);
  });
}

}  // namespace warpgauge::emulator
