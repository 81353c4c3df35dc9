#pragma once

#include <vector>

#include "emulator/decode/builder.hpp"

// Steps that access memory.
namespace warpgauge::emulator {

// An effect whose last two inputs are the shape of the pointer and a site of its own.
Step access_step(Builder& builder, Handlers handlers, const Pointer& pointer, u32 bytes,
                 std::vector<Value> inputs = {});

// Elements under 32 bits come back with zeros above them.
std::vector<Value> load(Builder& builder, const Pointer& pointer, u32 element_bytes, u32 count = 1,
                        bool is_indivisible = false);
void store(Builder& builder, const Pointer& pointer, u32 element_bytes, std::vector<Value> elements,
           bool is_indivisible = false);

// Says that `result` was read in a way that another thread may change. The same result from the same address, again
// and again, means that the warp is waiting.
void watch_for_spinning(Builder& builder, Value address, Value result);

}  // namespace warpgauge::emulator
