#pragma once

#include "emulator/run/state.hpp"

namespace warpgauge::emulator {

// Slots: the result, the value, the members, and what a row such as "source.up" gave.
Handlers shuffle_handlers();

// The value that the lanes brought to a gate.
template <class T>
const T* shared_values(const Context& context, Banks banks, Slot slot) {
  return context.exchange.values ? reinterpret_cast<const T*>(context.exchange.values) : banks.at<T>(slot);
}

}  // namespace warpgauge::emulator
