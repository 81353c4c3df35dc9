#include "emulator/instructions/reals.hpp"

#include "emulator/instructions/families.hpp"

namespace warpgauge::emulator {
namespace {

Value narrow(Builder& builder, Value value, Type computed, Type type, Rounding rounding) {
  const bool keep_finite = builder.has("satfinite");
  if (computed == Type::f32 && size_of(type) == 2 && rounding == Rounding::nearest && !keep_finite) {
    return builder.apply(typed("narrow", type), {value});
  }
  if (computed == Type::f32) value = builder.apply("cvt.f64.f32", {builder.apply("canonical.f32", {value})});
  return builder.apply(typed("round", type),
                       {value, builder.constant(u32(rounding)), builder.constant(keep_finite, Width::predicate)});
}

// Whether a step of its own must apply .ftz. In a conversion that concerns only the f32 side, and only if the other
// side is no narrower.
bool flushes(const Builder& builder, Type type) {
  if (!builder.has("ftz") || builder.denormals() == Denormals::flushed) return false;
  if (builder.instruction().opcode != Opcode::cvt) return type == Type::f32 || type == Type::f16;
  return type == Type::f32 && !is_narrow_float(builder.type());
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
  const bool is_flushed_bf16 = builder.instruction().opcode == Opcode::ex2 && single == Type::bf16;
  if (flushes(builder, single) || is_flushed_bf16)
    value = builder.apply(single == Type::f16 ? "flush_result.f16" : "flush.f32", {value});
  return is_narrow_float(type) ? narrow(builder, value, computed, single, rounding) : value;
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
