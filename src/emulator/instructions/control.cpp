#include <algorithm>

#include "base/error.hpp"
#include "emulator/instructions/families.hpp"
#include "emulator/run/warp.hpp"

namespace warpgauge::emulator {
namespace {

constexpr u32 longest_sleep = 1'000'000;  // nanoseconds, by PTX
constexpr u32 allocation_alignment = 16;

void read_barrier_outcome(const Op& op, Banks banks, Context& context) {
  std::fill_n(banks.at<u32>(op.slots[0]), warp_size, context.warp->outcome.in_favour);
  std::fill_n(banks.at<u32>(op.slots[1]), warp_size, context.warp->outcome.threads);
}

void write_barrier_outcome(Builder& builder) {
  const Value in_favour = builder.fresh(Width::word), threads = builder.fresh(Width::word);
  builder.add({.handlers = cold<read_barrier_outcome>, .outputs = {in_favour, threads}, .level = Level::effect});
  if (builder.has("popc")) return builder.write(in_favour, Type::u32);
  builder.write(builder.has("and") ? builder.apply("setp.eq.b32", {in_favour, threads})
                                   : builder.apply("setp.ne.b32", {in_favour, builder.constant(0)}),
                Type::pred);
}

void sleep(const Op& op, Banks banks, Context& context) {
  context.block->slept_nanoseconds += std::min(banks.at<u32>(op.slots[0])[first_lane(context.lanes)], longest_sleep);
}

// Op::flags is the alignment.
void allocate_on_stack(const Op& op, Banks banks, Context& context) {
  for_each_lane(context.lanes, [&](u32 lane) {
    u32& top = stack_top(context, lane);
    const u64 start = ptx::align_up(top, op.flags), bytes = banks.at<u64>(op.slots[1])[lane];
    if (!Region{0, context.launch.code.stack_bytes}.holds(start, bytes)) {
      throw Halt{
          context.fault(FaultKind::stack_overflow, op.instruction, lane, fmt::format("on taking {} bytes", bytes))};
    }
    top = start + bytes;
    banks.at<u64>(op.slots[0])[lane] = start;
  });
}

void restore_stack(const Op& op, Banks banks, Context& context) {
  for_each_lane(context.lanes, [&](u32 lane) {
    u32& top = stack_top(context, lane);
    top = std::min<u64>(top, banks.at<u64>(op.slots[0])[lane]);
  });
}

std::vector<Extent> extents_of(const Builder& builder, const Operand& list) {
  std::vector<Extent> extents;
  extents.reserve(list.elements.size());
  for (const Operand& element : list.elements) extents.push_back(builder.frame_extent(element));
  return extents;
}

}  // namespace

void lower_barrier(Builder& builder) {
  builder.allow_only("cta.sync.arrive.red.aligned.popc.and.or");
  const bool reduces = builder.has("red");
  const std::size_t number = reduces ? 1 : 0;
  const bool has_count = builder.operand_count() > (reduces ? 3 : 1);
  builder.end_segment(
      ExitKind::barrier,
      {builder.read(number, Type::u32), has_count ? builder.read(number + 1, Type::u32) : builder.constant(0),
       reduces ? builder.read(builder.operand_count() - 1, Type::pred) : builder.constant(0, Width::predicate)},
      builder.has("arrive") ? 1 : 0);
  if (reduces) write_barrier_outcome(builder);
}

void lower_call(Builder& builder) {
  const Operand& callee = builder.operand(1);
  if (callee.kind == Operand::Kind::symbol && !builder.find_symbol(callee.name) &&
      lower_system_call(builder, callee.name))
    return;
  const Value address = builder.read(callee, Type::u64);
  std::vector<Signature>& calls = builder.code().calls;
  calls.push_back({extents_of(builder, builder.operand(2)), extents_of(builder, builder.operand(0))});
  builder.end_segment(ExitKind::call, {address}, calls.size() - 1);
}

void lower_stack(Builder& builder) {
  const Opcode opcode = builder.instruction().opcode;
  if (opcode == Opcode::stackrestore) {
    return builder.add(
        {.handlers = cold<restore_stack>, .inputs = {builder.read(0, Type::u64)}, .level = Level::effect});
  }
  const bool allocates = opcode == Opcode::stack_alloc;
  const s64 asked = allocates && builder.operand_count() > 2 ? builder.operand(2).value : 0;
  const Step step{.handlers = cold<allocate_on_stack>,
                  .inputs = {allocates ? builder.read(1, Type::u64) : builder.constant(0, Width::wide)},
                  .level = Level::effect,
                  .flags = allocates ? static_cast<u32>(std::clamp<s64>(asked, allocation_alignment, 1 << 23)) : 1};
  builder.write(builder.compute(Width::wide, step), Type::u64);
}

void lower_sleep(Builder& builder) {
  builder.add({.handlers = cold<sleep>, .inputs = {builder.read(0, Type::u32)}, .level = Level::effect});
}

}  // namespace warpgauge::emulator
