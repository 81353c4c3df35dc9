#include "emulator/decode/slots.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "emulator/lanes/address_shape.hpp"

namespace warpgauge::emulator {
namespace {

constexpr u32 none = ~0U;
constexpr u32 largest_bank = 1U << 28;

// Steps are numbered through the segments in order; a segment's exit has a number too.
struct Lifetime {
  u32 first = none, last = 0;
  u32 latest_segment = none;
  std::vector<u32> read_on_entry;  // segments that read the value before they write it
  std::vector<u32> written_in;

  void include(u32 position) {
    first = std::min(first, position);
    last = std::max(last, position);
  }
  bool is_temporary() const { return read_on_entry.empty() && written_in.size() == 1; }
};

class Lifetimes {
 public:
  explicit Lifetimes(const Draft& draft) : values_(draft.widths.size()) {
    u32 position = 0;
    for (u32 segment = 0; segment < draft.segments.size(); ++segment) {
      starts_.push_back(position);
      for (const Step& step : draft.segments[segment].steps) {
        for (const Value value : step.inputs) note_read(values_[value], segment, position);
        for (const Value value : step.outputs) note_write(values_[value], segment, position);
        ++position;
      }
      for (const Value value : draft.segments[segment].operands) note_read(values_[value], segment, position);
      ++position;
    }
    starts_.push_back(position);
    predecessors_ = predecessors_of(draft.segments);
    written_by_.assign(draft.segments.size(), none);
    visited_by_ = written_by_;
  }

  const Lifetime& operator[](Value value) const { return values_[value]; }

  // Follows the paths back from each read to the writes that reach it.
  void extend_across_segments(Value value) {
    Lifetime& life = values_[value];
    for (const u32 segment : life.written_in) written_by_[segment] = value;
    for (std::vector<u32> work = life.read_on_entry; !work.empty();) {
      const u32 segment = work.back();
      work.pop_back();
      if (visited_by_[segment] == value) continue;
      visited_by_[segment] = value;
      life.include(starts_[segment]);
      for (const u32 predecessor : predecessors_[segment]) {
        life.include(starts_[predecessor + 1] - 1);
        if (written_by_[predecessor] != value) work.push_back(predecessor);
      }
    }
  }

 private:
  static void note_read(Lifetime& life, u32 segment, u32 position) {
    if (life.latest_segment != segment) life.read_on_entry.push_back(segment);
    life.latest_segment = segment;
    life.include(position);
  }

  static void note_write(Lifetime& life, u32 segment, u32 position) {
    if (life.written_in.empty() || life.written_in.back() != segment) life.written_in.push_back(segment);
    life.latest_segment = segment;
    life.include(position);
  }

  std::vector<Lifetime> values_;
  std::vector<u32> starts_;
  std::vector<std::vector<u32>> predecessors_;
  std::vector<Value> written_by_, visited_by_;
};

u32 bytes_of(Width width) {
  switch (width) {
    case Width::word: return warp_size * sizeof(u32);
    case Width::wide: return warp_size * sizeof(u64);
    case Width::shape: return sizeof(AddressShape);
    default: return sizeof(Site);
  }
}

}  // namespace

Slot SlotPool::extend(u32 bytes) {
  const u32 start = bytes_;
  bytes_ += ptx::align_up(bytes, slot_alignment);
  if (bytes_ > largest_bank) throw Error("the kernel has too many registers");
  return bank_ == Bank::warp ? Slot(start) : -Slot(bytes_);
}

Slot SlotPool::take_unused(Width width) {
  if (width != Width::predicate) return extend(bytes_of(width));
  if (next_predicate_ % Slot(slot_alignment) == 0) next_predicate_ = extend(slot_alignment);
  return std::exchange(next_predicate_, next_predicate_ + Slot(sizeof(LaneMask)));
}

Slot SlotPool::take(Width width) {
  std::vector<Slot>& free = free_[static_cast<std::size_t>(width)];
  if (free.empty()) return take_unused(width);
  const Slot slot = free.back();
  free.pop_back();
  return slot;
}

std::vector<Slot> assign_slots(const Draft& draft, SlotPool& warp, SlotPool& common) {
  std::vector<Slot> slots(draft.widths.size(), frame_slot);
  for (const std::vector<Step>* prologue : {&draft.launch_steps, &draft.block_steps}) {
    for (const Step& step : *prologue) {
      for (const Value value : step.outputs) slots[value] = common.take_unused(draft.widths[value]);
    }
  }

  Lifetimes lifetimes(draft);
  std::vector<std::pair<u32, Value>> events;  // at twice the position a value is born; one later it dies
  for (Value value = Draft::frame + 1; value < slots.size(); ++value) {
    if (draft.widths[value] == Width::site) slots[value] = common.take_unused(Width::site);
    if (slots[value] != frame_slot || lifetimes[value].first == none) continue;
    lifetimes.extend_across_segments(value);
    events.emplace_back(2 * lifetimes[value].first, value);
    events.emplace_back(2 * lifetimes[value].last + 1, value);
  }
  std::ranges::sort(events);
  for (const auto& [time, value] : events) {
    SlotPool& pool = lifetimes[value].is_temporary() ? common : warp;
    if (time % 2 == 0) {
      slots[value] = pool.take(draft.widths[value]);
    } else {
      pool.give_back(slots[value], draft.widths[value]);
    }
  }
  warp.forget_free_slots();  // this function's registers stay alive while it calls the next
  return slots;
}

}  // namespace warpgauge::emulator
