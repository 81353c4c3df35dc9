// `cvt` has hundreds of forms. Each is a few rows in a line: widen, round, convert, clamp, narrow.

#include "base/error.hpp"
#include "emulator/instructions/families.hpp"
#include "emulator/instructions/reals.hpp"

namespace warpgauge::emulator {
namespace {

// The type that an integer is computed in.
Type full_type(Type type) {
  if (width_of(type) == Width::wide) return is_signed(type) ? Type::s64 : Type::u64;
  return is_signed(type) ? Type::s32 : Type::u32;
}

// `value` is of a full type, and stays so.
Value clamp(Builder& builder, Value value, Type type, u32 bits, bool to_signed) {
  const u32 own_bits = 8 * size_of(type), magnitude_bits = bits - (to_signed ? 1 : 0);
  const auto limit = [&](std::string_view row, u64 bound) {
    value = builder.apply(typed(row, type), {value, builder.constant(bound, width_of(type))});
  };
  if (magnitude_bits < own_bits - (is_signed(type) ? 1 : 0)) limit("min", (u64{1} << magnitude_bits) - 1);
  if (is_signed(type) && (!to_signed || bits < own_bits)) limit("max", to_signed ? ~u64{0} << magnitude_bits : 0);
  return value;
}

Value between_integers(Builder& builder, Value value, Type to, Type from) {
  if (builder.has("sat") || size_of(to) > size_of(from)) value = extend(builder, value, from);
  if (builder.has("sat")) value = clamp(builder, value, full_type(from), 8 * size_of(to), is_signed(to));
  if (width_of(from) != width_of(to)) {
    value = builder.apply(width_of(to) == Width::word ? "low.b64" : typed("widen", full_type(from)), {value});
  }
  return value;
}

Value round_to_whole(Builder& builder, Value value, Type type) {
  for (const std::string_view mode : {"rni", "rzi", "rmi", "rpi"}) {
    if (builder.has(mode)) return builder.apply(typed(mode, type), {value});
  }
  return value;
}

Value to_integer(Builder& builder, Value value, Type to, Type from) {
  const Type real = is_narrow_float(from) ? Type::f32 : from;
  value = real_part(builder, value, from, 0);
  if (!builder.has("rzi")) value = round_to_whole(builder, value, real);
  const Value whole = builder.apply(typed(typed("truncate", real), full_type(to)), {value});
  const Value clamped = clamp(builder, whole, full_type(to), 8 * size_of(to), is_signed(to));
  if (from != Type::f64 || size_of(to) >= sizeof(u32)) return clamped;
  const Value top_bit = builder.constant(u64{1} << (8 * size_of(to) - 1));
  return builder.apply("selp.b32", {top_bit, clamped, builder.apply("setp.nan.f64", {value, value})});
}

Value to_real(Builder& builder, Value value, Type to, Type from, u32 part) {
  const Rounding rounding = rounding_of(builder);
  if (builder.has("rna")) return builder.apply("round_away.tf32", {value});
  Type computed = is_narrow_float(to) ? Type::f64 : to;
  if (!is_float(from)) {
    value = builder.apply(typed(typed("cvt", computed), full_type(from)), {extend(builder, value, from)}, rounding);
    return finish_real(builder, value, computed, to, rounding);
  }
  computed = is_narrow_float(from) ? Type::f32 : from;
  value = round_to_whole(builder, real_part(builder, value, from, part), computed);
  if ((from == Type::f32 && builder.has("ftz")) || (from == Type::f16 && to == Type::f32))
    value = builder.apply("canonical.f32", {value});
  if (!is_narrow_float(to) && to != computed) {
    value = builder.apply(typed(typed("cvt", to), computed), {value}, rounding);
    computed = to;
  }
  return finish_real(builder, value, computed, to, rounding);
}

// Two clamped integers side by side, with a third operand's low bits above them.
void lower_pack(Builder& builder) {
  const Type to = builder.type();
  const u32 bits = size_of(to) == 0 ? 4 : 8 * size_of(to);
  if (bits > 16 || builder.type(1) != Type::s32 || builder.has("u2") || builder.has("s2"))
    throw Error("it has no such form");
  Value packed = bits == 16 ? builder.constant(0) : builder.read(3, Type::b32);
  for (const std::size_t index : {1, 2}) {
    const Value field = clamp(builder, builder.read(index, Type::s32), Type::s32, bits, is_signed(to));
    const Value moved = builder.apply("shl.b32", {packed, builder.constant(bits)});
    packed = builder.apply("bfi.b32", {field, moved, builder.constant(0), builder.constant(bits)});
  }
  builder.write(packed, Type::b32);
}

bool fills_register(const Builder& builder, Type type) {
  const Operand& target = builder.operand(0);
  return target.kind == Operand::Kind::reg && size_of(builder.register_type(target)) == size_of(type);
}

}  // namespace

void lower_conversion(Builder& builder) {
  if (builder.has("pack")) return lower_pack(builder);
  builder.allow_only("rn.rz.rm.rp.rna.rni.rzi.rmi.rpi.ftz.sat.satfinite.relu");
  const Type to = builder.type(0), from = builder.type(1);
  if (size_of(to) == 0 || size_of(from) == 0 || size_of(to) > sizeof(u64)) throw Error("it has no such form");
  if (!is_float(to)) {
    const Value source = builder.read(1, from);
    const Value result =
        is_float(from) ? to_integer(builder, source, to, from) : between_integers(builder, source, to, from);
    return builder.write(fills_register(builder, to) ? result : extend(builder, result, to), to);
  }
  std::vector<Value> parts;
  for (u32 part = 0; part < part_count(to); ++part) {
    const bool is_packed = part_count(from) > 1;  // otherwise the last operand is the low part
    parts.push_back(
        to_real(builder, builder.read(is_packed ? 1 : part_count(to) - part, from), to, from, is_packed ? part : 0));
  }
  builder.write(join_parts(builder, parts, to), to);
}

}  // namespace warpgauge::emulator
