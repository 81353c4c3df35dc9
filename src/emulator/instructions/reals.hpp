#pragma once

#include "emulator/decode/builder.hpp"

// What the instructions on floating-point types have in common. Types narrower than f32 are computed in f32, a part
// at a time.
namespace warpgauge::emulator {

Type part_type(Type type);  // f16 for f16x2; any other type itself
u32 part_count(Type type);
bool is_narrow_float(Type type);

Rounding rounding_of(const Builder& builder);

// One part of a value, flushed if the instruction says so, as an f32 if it is narrower.
Value real_part(Builder& builder, Value value, Type type, u32 part);

// Applies .ftz, .sat and .relu to a result that was computed as `computed`, and narrows it to one part of `type`.
Value finish_real(Builder& builder, Value value, Type computed, Type type, Rounding rounding = Rounding::nearest);

// The low part first.
Value join_parts(Builder& builder, const std::vector<Value>& parts, Type type);

// A value under 32 bits with the rest of its word filled by its sign, or with zeros.
Value extend(Builder& builder, Value value, Type type);

}  // namespace warpgauge::emulator
