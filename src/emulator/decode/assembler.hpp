#pragma once

#include <span>
#include <vector>

#include "emulator/decode/draft.hpp"
#include "emulator/decode/slots.hpp"

namespace warpgauge::emulator {

// Writes drafts into a Code as ops.
class Assembler {
 public:
  Assembler(Code& code, VectorTarget target);

  void add(const Draft& draft, Routine& routine);
  void finish();  // turns indices into pointers

 private:
  struct Links {
    std::size_t whole, partial, next, taken;
  };

  void add_segment(const DraftSegment& drafted, u32 first_segment);
  std::size_t add_chain(const DraftSegment& segment, bool masked);
  void append(std::vector<Op>& ops, std::span<const Step> steps, bool masked);
  void append_masked(std::vector<Op>& ops, const Step& step);
  std::vector<Slot> slots_of(const Step& step) const;
  Op make_op(const Step& step, const std::vector<Slot>& slots);

  Code& code_;
  VectorTarget target_;
  SlotPool warp_{SlotPool::Bank::warp}, common_{SlotPool::Bank::common};
  std::array<std::vector<Slot>, width_count> scratch_;
  std::vector<Op> launch_ops_, block_ops_;
  std::vector<Links> links_;
  std::vector<std::pair<Routine*, std::size_t>> entries_;

  // Of the draft being added.
  std::vector<Slot> slots_;
  std::span<const Width> widths_;
};

}  // namespace warpgauge::emulator
