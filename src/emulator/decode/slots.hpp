#pragma once

#include <array>
#include <vector>

#include "emulator/decode/draft.hpp"

namespace warpgauge::emulator {

// Hands out the slots of one bank, the most recently freed first.
class SlotPool {
 public:
  enum class Bank : u8 { warp, common };

  explicit SlotPool(Bank bank) : bank_(bank) {}

  Slot take(Width width);
  Slot take_unused(Width width);  // one that was never given back
  void give_back(Slot slot, Width width) { free_[static_cast<std::size_t>(width)].push_back(slot); }
  void forget_free_slots() { free_ = {}; }
  u32 bytes() const { return bytes_; }

 private:
  Slot extend(u32 bytes);

  Bank bank_;
  u32 bytes_ = 0;
  std::array<std::vector<Slot>, width_count> free_;
  Slot next_predicate_ = 0;
};

// A slot for each value. Values that are never alive together share one.
std::vector<Slot> assign_slots(const Draft& draft, SlotPool& warp, SlotPool& common);

}  // namespace warpgauge::emulator
