#pragma once

#include "emulator/run/state.hpp"

namespace warpgauge::emulator {

enum class ShuffleMode : u8 { up, down, butterfly, index };

// Slots: the result, whether its source was in range, the value, the members, the source lane, and the limits.
Handlers shuffle_handlers(ShuffleMode mode);

// The value that the lanes brought to a gate.
template <class T>
const T* shared_values(const Context& context, Banks banks, Slot slot) {
  return context.exchange.values ? reinterpret_cast<const T*>(context.exchange.values) : banks.at<T>(slot);
}

}  // namespace warpgauge::emulator
