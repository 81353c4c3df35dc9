#include "emulator/decode/assembler.hpp"

#include <algorithm>
#include <set>

#include "emulator/lanes/moves.hpp"
#include "emulator/run/segments.hpp"

namespace warpgauge::emulator {
Assembler::Assembler(Code& code, VectorTarget target) : code_(code), target_(target) {
  warp_.take(Width::word);  // frame_slot
}

void Assembler::add(const Draft& draft, Routine& routine) {
  slots_ = assign_slots(draft, warp_, common_);
  widths_ = draft.widths;
  std::set<std::pair<Slot, Width>> registers;
  for (Value value = 0; value < slots_.size(); ++value) {
    if (slots_[value] > frame_slot) registers.emplace(slots_[value], widths_[value]);
  }
  routine.registers.assign(registers.begin(), registers.end());

  append(launch_ops_, draft.launch_steps, false);
  append(block_ops_, draft.block_steps, false);
  const u32 first_segment = code_.segments.size();
  entries_.emplace_back(&routine, first_segment);
  for (const DraftSegment& segment : draft.segments) add_segment(segment, first_segment);
}

void Assembler::add_segment(const DraftSegment& drafted, u32 first_segment) {
  Segment segment{.index = static_cast<u32>(code_.segments.size()),
                  .instruction_count = drafted.instruction_count,
                  .exit = drafted.exit,
                  .detail = drafted.detail,
                  .first_instruction = drafted.first_instruction,
                  .exit_instruction = drafted.exit_instruction};
  std::ranges::transform(drafted.operands, segment.operands.begin(), [&](Value value) { return slots_[value]; });
  if (drafted.exit == ExitKind::gate) segment.shared_width = widths_[drafted.operands[1]];

  std::vector<u32> successors = drafted.successors;
  for (u32& successor : successors) successor += first_segment;
  if (drafted.exit == ExitKind::table) {
    segment.detail = code_.tables.size();
    code_.tables.push_back(successors);
  }
  successors.resize(2);
  links_.push_back({add_chain(drafted, false), add_chain(drafted, true), successors[0], successors[1]});
  code_.segments.push_back(segment);
}

std::size_t Assembler::add_chain(const DraftSegment& segment, bool masked) {
  const std::size_t start = code_.ops.size();
  append(code_.ops, segment.steps, masked);
  code_.ops.push_back({.run = exit_handler(segment.exit, !masked),
                       .slots = {segment.operands.empty() ? 0 : slots_[segment.operands[0]]}});
  return start;
}

void Assembler::append(std::vector<Op>& ops, std::span<const Step> steps, bool masked) {
  Step mode{.handlers = float_mode_handlers()};
  const auto switch_to = [&](Rounding rounding, Denormals denormals) {
    if (denormals == Denormals::either) denormals = mode.denormals;
    if (rounding == mode.rounding && denormals == mode.denormals) return;
    mode.offset = static_cast<s32>(mode.rounding = rounding);
    mode.flags = static_cast<u32>(mode.denormals = denormals);
    ops.push_back(make_op(mode, {}));
  };
  for (const Step& step : steps) {
    switch_to(step.rounding, step.denormals);
    if (masked) {
      append_masked(ops, step);
    } else {
      ops.push_back(make_op(step, slots_of(step)));
    }
  }
  switch_to(Rounding::nearest, Denormals::kept);
}

// Ops write all 32 lanes. Where lanes that are elsewhere may need the old contents, the op writes to scratch instead,
// and a second one moves the active lanes over.
void Assembler::append_masked(std::vector<Op>& ops, const Step& step) {
  std::vector<Slot> slots = slots_of(step);
  std::vector<Op> merges;
  for (std::size_t i = 0; i < step.outputs.size(); ++i) {
    if (slots[i] < 0) continue;
    const Width width = widths_[step.outputs[i]];
    if (step.handlers == copy_handlers(width)) return ops.push_back(make_op({merge_handlers(width)}, slots));
    std::vector<Slot>& scratch = scratch_[static_cast<std::size_t>(width)];
    while (scratch.size() <= i) scratch.push_back(common_.take_unused(width));
    merges.push_back(make_op({merge_handlers(width)}, {slots[i], scratch[i]}));
    slots[i] = scratch[i];
  }
  ops.push_back(make_op(step, slots));
  ops.insert(ops.end(), merges.begin(), merges.end());
}

std::vector<Slot> Assembler::slots_of(const Step& step) const {
  std::vector<Slot> slots;
  slots.reserve(step.outputs.size() + step.inputs.size());
  for (const Value value : step.outputs) slots.push_back(slots_[value]);
  for (const Value value : step.inputs) slots.push_back(slots_[value]);
  return slots;
}

Op Assembler::make_op(const Step& step, const std::vector<Slot>& slots) {
  Op op{.run = step.handlers[static_cast<std::size_t>(target_)],
        .offset = step.offset,
        .flags = step.flags,
        .instruction = step.instruction,
        .all_slots = static_cast<u32>(code_.slots.size())};
  std::copy_n(slots.begin(), std::min(slots.size(), op.slots.size()), op.slots.begin());
  code_.slots.insert(code_.slots.end(), slots.begin(), slots.end());
  return op;
}

void Assembler::finish() {
  std::vector<Op>& ops = code_.ops;
  for (const std::vector<Op>* prologue : {&launch_ops_, &block_ops_}) {
    ops.insert(ops.end(), prologue->begin(), prologue->end());
    ops.push_back({.run = exit_handler(ExitKind::exit, true)});
  }
  code_.block_prologue = &ops.back() - block_ops_.size();
  code_.launch_prologue = code_.block_prologue - 1 - launch_ops_.size();
  for (Segment& segment : code_.segments) {
    const Links& links = links_[segment.index];
    segment.whole = &ops[links.whole];
    segment.partial = &ops[links.partial];
    segment.next = &code_.segments[links.next];
    segment.taken = &code_.segments[links.taken];
  }
  for (const auto& [routine, entry] : entries_) routine->entry = &code_.segments[entry];
  code_.warp_bytes = warp_.bytes();
  code_.common_bytes = common_.bytes();
}

}  // namespace warpgauge::emulator
