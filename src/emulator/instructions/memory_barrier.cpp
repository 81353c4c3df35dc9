#include "emulator/instructions/memory_barrier.hpp"

#include "base/error.hpp"
#include "emulator/instructions/families.hpp"
#include "emulator/instructions/memory.hpp"
#include "emulator/run/memory.hpp"

namespace warpgauge::emulator {
namespace {

constexpr u32 count_bits = 20;

// The 64 bits of an mbarrier are opaque to programs.
struct State {
  u64 pending : count_bits, expected : count_bits, bytes : 23, phase : 1;
};

void apply(State& state, u32 actions, u32 count, u32 bytes) {
  if ((actions & initialise) != 0) state = {count, count, 0, 0};
  if ((actions & expect_bytes) != 0) state.bytes += bytes;
  if ((actions & complete_bytes) != 0) state.bytes -= bytes;
  if ((actions & drop) != 0) state.expected -= count;
  if ((actions & arrive) != 0) state.pending -= count;
}

// Slots: the state before, the actions, the count, the bytes, the shape and the site.
void act(const Op& op, Banks banks, Context& context) {
  const LanePointers pointers =
      locate(context, op, AccessKind::atomic, *banks.at<AddressShape>(op.slots[4]), banks.at<Site>(op.slots[5]));
  const u32 actions = *banks.at<u32>(op.slots[1]);
  for_each_lane(context.lanes, [&](u32 lane) {
    auto& state = *reinterpret_cast<State*>(pointers[lane]);
    banks.at<State>(op.slots[0])[lane] = state;
    apply(state, actions, banks.at<u32>(op.slots[2])[lane], banks.at<u32>(op.slots[3])[lane]);
    if (state.pending != 0 || state.bytes != 0 || (actions & (arrive | complete_bytes)) == 0) return;
    state.pending = state.expected;
    state.phase ^= 1;
    if (context.observer)
      context.observer->on_barrier(context.block->info, all_lanes >> (warp_size - context.block->warps.size()));
  });
}

Pointer barrier_at(Builder& builder, const Operand& address) {
  Pointer pointer = builder.pointer(address, builder.instruction().space);
  pointer.is_unreported = true;
  return pointer;
}

void lower_wait(Builder& builder) {
  const auto phase_of = [&](Value state) {
    return builder.apply("shr.b32", {builder.apply("high.b64", {state}), builder.constant(31)});
  };
  const Pointer barrier = barrier_at(builder, builder.operand(1));
  const Value awaited = builder.has("parity")
                            ? builder.apply("and.b32", {builder.read(2, Type::b32), builder.constant(1)})
                            : phase_of(builder.read(2, Type::b64));
  const Value state = load(builder, barrier, sizeof(State))[0];
  watch_for_spinning(builder, barrier.base, state);
  builder.write(builder.apply("setp.ne.b32", {phase_of(state), awaited}), Type::pred);
}

}  // namespace

Value act_on_barrier(Builder& builder, const Pointer& barrier, u32 actions, Value count, Value bytes) {
  Pointer unreported = barrier;
  unreported.is_unreported = true;
  return builder.compute(Width::wide, access_step(builder, cold<act>, unreported, sizeof(State),
                                                  {builder.constant(actions), count, bytes}));
}

void lower_memory_barrier(Builder& builder) {
  if (builder.has("inval")) return;
  if (builder.has("test_wait") || builder.has("try_wait")) return lower_wait(builder);
  if (builder.has("pending_count")) {
    return builder.write(
        builder.apply("and.b32", {builder.read(1, Type::b32), builder.constant((1 << count_bits) - 1)}), Type::b32);
  }
  const u32 actions = (builder.has("init") ? initialise : 0U) | (builder.has("expect_tx") ? expect_bytes : 0U) |
                      (builder.has("complete_tx") ? complete_bytes : 0U) |
                      (builder.has("arrive_drop") ? drop | arrive : 0U) | (builder.has("arrive") ? arrive : 0U);
  if (actions == 0) throw Error("it has no such form");
  const std::size_t address = (actions & arrive) != 0 ? 1 : 0;
  const Value amount =
      builder.operand_count() > address + 1 ? builder.read(address + 1, Type::u32) : builder.constant(1);
  const Value count = (actions & expect_bytes) != 0 ? builder.constant(1) : amount;
  const Value before = act_on_barrier(builder, barrier_at(builder, builder.operand(address)), actions, count, amount);
  if (address == 1) builder.write(before, Type::b64);
}

}  // namespace warpgauge::emulator
