#pragma once

#include <functional>
#include <string>

#include "emulator/decode/builder.hpp"

// Each `lower_` function turns the builder's current instruction into steps.
namespace warpgauge::emulator {

void lower(Builder& builder);  // any but a branch
void lower_uncovered(Builder& builder, std::string_view reason);

void lower_arithmetic(Builder& builder);
void lower_carry_chain(Builder& builder);
void lower_comparison(Builder& builder);
void lower_selection(Builder& builder);
void lower_conversion(Builder& builder);
void lower_video(Builder& builder);
void lower_move(Builder& builder);
void lower_address_conversion(Builder& builder);
void lower_load(Builder& builder);
void lower_store(Builder& builder);
void lower_atomic(Builder& builder);
void lower_fence(Builder& builder);
void lower_async_copy(Builder& builder);
void lower_memory_barrier(Builder& builder);
void lower_barrier(Builder& builder);
void lower_collective(Builder& builder);
void lower_matrix_move(Builder& builder);
void lower_mma(Builder& builder);
void lower_wmma(Builder& builder);
void lower_call(Builder& builder);
void lower_stack(Builder& builder);
void lower_sleep(Builder& builder);

// Calls to what the driver provides, such as vprintf. False if the name is none of those.
bool lower_system_call(Builder& builder, std::string_view name);

// "add.f32" from "add" and f32.
std::string typed(std::string_view name, Type type);

// Ends the segment at a gate for the lanes in `members`, and makes the steps that `add_steps` adds a segment of
// their own behind it. Lanes at gates of the same kind can meet, and then see each other's `shared` value.
void behind_gate(Builder& builder, Value members, Value shared, u32 kind, const std::function<void()>& add_steps);

// The same for an instruction that the whole warp must execute together.
void behind_warp_gate(Builder& builder, const std::function<void()>& add_steps);

}  // namespace warpgauge::emulator
