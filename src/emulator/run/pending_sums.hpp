#pragma once

#include <unordered_map>
#include <utility>
#include <vector>

#include "emulator/op.hpp"

namespace warpgauge::emulator {

// Integer atomic additions that a worker has not yet made. Workers that count into the same histogram would spend
// their time passing cache lines back and forth, so each adds up privately and settles every millisecond or so.
// No thread can tell, provided that the old value is unused, that the kernel has no fence and no polling, and that the
// worker does nothing else with that allocation.
class PendingSums {
 public:
  bool may_defer(const Region& region) { return is_deferred_.try_emplace(region.address, true).first->second; }

  void note_other_access(const Region& region) {
    if (std::exchange(is_deferred_[region.address], false)) settle();
  }

  template <class T>
  void add(std::byte* place, T amount) {
    if (sums_.empty()) sums_.resize(capacity);
    Sum& sum = sums_[reinterpret_cast<std::uintptr_t>(place) / sizeof(T) % capacity];
    if (sum.place != place || sum.is_wide != (sizeof(T) == sizeof(u64)))
      replace(sum, {place, 0, sizeof(T) == sizeof(u64)});
    sum.amount += amount;
  }

  void settle();

 private:
  static constexpr std::size_t capacity = 1024;

  struct Sum {
    std::byte* place = nullptr;
    u64 amount = 0;
    bool is_wide = false;
  };

  static void replace(Sum& sum, const Sum& next);

  std::vector<Sum> sums_;
  std::unordered_map<Address, bool> is_deferred_;  // by allocation
};

}  // namespace warpgauge::emulator
