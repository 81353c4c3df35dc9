#include "emulator/run/pending_sums.hpp"

#include <atomic>

namespace warpgauge::emulator {

void PendingSums::replace(Sum& sum, const Sum& next) {
  if (sum.amount != 0 && sum.is_wide) std::atomic_ref(*reinterpret_cast<u64*>(sum.place)) += sum.amount;
  if (sum.amount != 0 && !sum.is_wide) std::atomic_ref(*reinterpret_cast<u32*>(sum.place)) += u32(sum.amount);
  sum = next;
}

void PendingSums::settle() {
  for (Sum& sum : sums_) replace(sum, {});
}

}  // namespace warpgauge::emulator
