#include "emulator/instructions/reals.hpp"

#include "emulator/instructions/families.hpp"

namespace warpgauge::emulator {
namespace {

Value narrow(Builder& builder, Value value, Type computed, Type type, Rounding rounding) {
  const bool keep_finite = builder.has("satfinite");
  if (computed == Type::f32 && size_of(type) == 2 && rounding == Rounding::nearest && !keep_finite) {
    return builder.apply(typed("narrow", type), {value});
  }
  if (computed == Type::f32) value = builder.apply("cvt.f64.f32", {value});
  return builder.apply(typed("round", type),
                       {value, builder.constant(u32(rounding)), builder.constant(keep_finite, Width::predicate)});
}

// In a conversion .ftz concerns only the f32 side.
bool flushes(const Builder& builder, Type type) {
  return builder.has("ftz") &&
         (type == Type::f32 || (size_of(type) == 2 && is_float(type) && builder.instruction().opcode != Opcode::cvt));
}

}  // namespace

Type part_type(Type type) {
  switch (type) {
    case Type::f16x2: return Type::f16;
    case Type::bf16x2: return Type::bf16;
    case Type::e4m3x2: return Type::e4m3;
    case Type::e5m2x2: return Type::e5m2;
    default: return type;
  }
}

u32 part_count(Type type) { return part_type(type) == type ? 1 : 2; }

bool is_narrow_float(Type type) { return is_float(type) && type != Type::f32 && type != Type::f64; }

Rounding rounding_of(const Builder& builder) {
  if (builder.has("rz")) return Rounding::zero;
  return builder.has("rm") ? Rounding::down : builder.has("rp") ? Rounding::up : Rounding::nearest;
}

Value real_part(Builder& builder, Value value, Type type, u32 part) {
  const Type single = part_type(type);
  if (part > 0) value = builder.apply("shr.b32", {value, builder.constant(u64{8} * size_of(single))});
  if (flushes(builder, single)) value = builder.apply(typed("flush", single), {value});
  return is_narrow_float(type) ? builder.apply(typed("widen", single), {value}) : value;
}

Value finish_real(Builder& builder, Value value, Type computed, Type type, Rounding rounding) {
  const Type single = part_type(type);
  if (builder.has("sat")) value = builder.apply(typed("saturate", computed), {value});
  if (builder.has("relu")) value = builder.apply(typed("relu", computed), {value});
  if (is_narrow_float(type)) value = narrow(builder, value, computed, single, rounding);
  return flushes(builder, single) ? builder.apply(typed("flush", single), {value}) : value;
}

Value join_parts(Builder& builder, const std::vector<Value>& parts, Type type) {
  if (parts.size() == 1) return parts[0];
  return builder.apply(size_of(type) == 2 ? "pack.b16" : size_of(type) == 4 ? "pack.b32" : "pack.b64", parts);
}

Value extend(Builder& builder, Value value, Type type) {
  if (size_of(type) >= sizeof(u32)) return value;
  const bool is_byte = size_of(type) == 1;
  return builder.apply(
      is_signed(type) ? (is_byte ? "extend.s8" : "extend.s16") : (is_byte ? "extend.u8" : "extend.u16"), {value});
}

}  // namespace warpgauge::emulator
