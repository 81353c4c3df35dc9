#include "emulator/lanes/lanewise.hpp"

namespace warpgauge::emulator {
namespace {

using enum Use;
using ptx::Type;

template <class T>
using Unsigned = std::make_unsigned_t<T>;

template <class T>
T shift_left(T a, u32 amount) {
  return amount < bits_of<T> ? T(a << (amount & (bits_of<T> - 1))) : 0;
}

template <class T>
T shift_right(T a, u32 amount) {
  if constexpr (std::is_signed_v<T>) return a >> std::min<u32>(amount, bits_of<T> - 1);
  return amount < bits_of<T> ? T(a >> (amount & (bits_of<T> - 1))) : 0;
}

template <class T>
T low_bits(u32 count) {
  return ~shift_left(~T{0}, count);
}

u32 funnel_left(u32 low, u32 high, u32 amount) { return shift_left(high, amount) | shift_right(low, 32 - amount); }
u32 funnel_right(u32 low, u32 high, u32 amount) { return shift_right(low, amount) | shift_left(high, 32 - amount); }

template <class T>
T extract_field(T a, u32 position, u32 length) {
  const auto field = low_bits<Unsigned<T>>(length);
  const T sign = std::is_signed_v<T> ? -(shift_right(a, position + length - 1) & field & 1) : 0;
  return (shift_right(a, position) & field) | (sign & ~field);
}

// The 32-bit instructions read one byte of a position or a length.
template <class T>
u32 field_bound(u32 operand) {
  return sizeof(T) == sizeof(u32) ? operand & 0xFF : std::min<u32>(operand, bits_of<T>);
}

template <class T>
T reverse_bits(T a) {
  for (u32 span = 1; span < bits_of<T>; span *= 2) {
    const T lower = ~T{0} / ((T{1} << span) + 1);
    a = (a & lower) << span | (a >> span & lower);
  }
  return a;
}

// All ones if no bit differs from the sign.
template <class T>
u32 highest_bit(T a) {
  return u32(std::bit_width(Unsigned<T>(std::cmp_less(a, 0) ? ~a : a))) - 1;
}

u32 find_nth_set_bit(u32 mask, u32 base, s32 offset) {
  if (offset == 0) return (shift_right(mask, base) & 1) != 0 ? base : ~0U;
  s64 left = std::abs(s64{offset});
  for (u32 position = base; position < 32; position += offset > 0 ? 1 : -1) {
    if ((mask >> position & 1) != 0 && --left == 0) return position;
  }
  return ~0U;
}

u32 pick_byte(u32 a, u32 b, u32 selector) {
  const u32 byte = ((selector & 4) != 0 ? b : a) >> (8 * (selector & 3)) & 0xFF;
  return (selector & 8) != 0 ? -(byte >> 7) & 0xFF : byte;
}

u32 permute(u32 a, u32 b, u32 selectors) {
  return pick_byte(a, b, selectors) | pick_byte(a, b, selectors >> 4) << 8 | pick_byte(a, b, selectors >> 8) << 16 |
         pick_byte(a, b, selectors >> 12) << 24;
}

// A named mode is four sets of selectors, the first in the lowest 16 bits.
template <u64 selectors>
void add_permute_mode(Rows& rows, std::string_view name) {
  rows.add<rare>(name, [](u32 a, u32 b, u32 c) { return permute(a, b, selectors >> (16 * (c & 3))); });
}

u32 look_up(u32 a, u32 b, u32 c, u32 table) {
  const auto choose = [](u32 mask, u32 set, u32 clear) { return (mask & set) | (~mask & clear); };
  const auto by_c = [&](u32 entry) { return choose(c, -(table >> (entry + 1) & 1), -(table >> entry & 1)); };
  return choose(a, choose(b, by_c(6), by_c(4)), choose(b, by_c(2), by_c(0)));
}

// Predicates are bit masks, so their logic needs no lane loop.
template <class Function>
void on_masks(const Op& op, Banks banks, Context& /*context*/) {
  *banks.at<LaneMask>(op.slots[0]) = Function{}(*banks.at<LaneMask>(op.slots[1]), *banks.at<LaneMask>(op.slots[2]));
}

void invert_mask(const Op& op, Banks banks, Context& /*context*/) {
  *banks.at<LaneMask>(op.slots[0]) = ~*banks.at<LaneMask>(op.slots[1]);
}

void add_logic(Rows& rows) {
  rows.each_width<common, u16, u32, u64>("and", []<class T>(T a, T b) -> T { return a & b; });
  rows.each_width<common, u16, u32, u64>("or", []<class T>(T a, T b) -> T { return a | b; });
  rows.each_width<common, u16, u32, u64>("xor", []<class T>(T a, T b) -> T { return a ^ b; });
  rows.each_width<common, u16, u32, u64>("not", []<class T>(T a) -> T { return ~a; });
  rows.each_width<rare, u16, u32, u64>("cnot", []<class T>(T a) -> T { return a == 0; });
  rows.add<one_control>("lop3.b32", [](u32 a, u32 b, u32 c, u32 table) { return look_up(a, b, c, table); });
  rows.insert("and", "pred", hot<on_masks<std::bit_and<>>>, {Type::pred, Type::pred, Type::pred});
  rows.insert("or", "pred", hot<on_masks<std::bit_or<>>>, {Type::pred, Type::pred, Type::pred});
  rows.insert("xor", "pred", hot<on_masks<std::bit_xor<>>>, {Type::pred, Type::pred, Type::pred});
  rows.insert("not", "pred", hot<invert_mask>, {Type::pred, Type::pred});
}

void add_shifts(Rows& rows) {
  rows.each_width<one_control, u16, u32, u64>("shl", []<class T>(T a, u32 amount) { return shift_left(a, amount); });
  rows.each_width<one_control, u16, u32, u64>("shr", []<class T>(T a, u32 amount) { return shift_right(a, amount); });
  rows.each<one_control, s16, s32, s64>("shr", []<class T>(T a, u32 amount) { return shift_right(a, amount); });
  rows.add<one_control>("shf.l.wrap.b32", [](u32 a, u32 b, u32 c) { return funnel_left(a, b, c % 32); });
  rows.add<one_control>("shf.r.wrap.b32", [](u32 a, u32 b, u32 c) { return funnel_right(a, b, c % 32); });
  rows.add<rare>("shf.l.clamp.b32", [](u32 a, u32 b, u32 c) { return funnel_left(a, b, std::min(c, 32U)); });
  rows.add<rare>("shf.r.clamp.b32", [](u32 a, u32 b, u32 c) { return funnel_right(a, b, std::min(c, 32U)); });
}

void add_fields(Rows& rows) {
  rows.each<two_controls, s32, u32, s64, u64>("bfe", []<class T>(T a, u32 position, u32 length) {
    return extract_field(a, field_bound<T>(position), field_bound<T>(length));
  });
  rows.each_width<two_controls, u32, u64>("bfi", []<class T>(T a, T b, u32 position, u32 length) -> T {
    const T field = shift_left(low_bits<T>(field_bound<T>(length)), field_bound<T>(position));
    return (b & ~field) | (shift_left(a, field_bound<T>(position)) & field);
  });
  rows.each<rare, s32, u32>("szext.clamp",
                            []<class T>(T a, u32 length) { return extract_field(a, 0, std::min(length, 32U)); });
  rows.each<rare, s32, u32>("szext.wrap", []<class T>(T a, u32 length) { return extract_field(a, 0, length % 32); });
  rows.add<rare>("bmsk.clamp.b32",
                 [](u32 position, u32 length) { return shift_left(low_bits<u32>(length), position); });
  rows.add<rare>("bmsk.wrap.b32", [](u32 position, u32 length) { return low_bits<u32>(length % 32) << position % 32; });
  rows.add<one_control>("prmt.b32", [](u32 a, u32 b, u32 c) { return permute(a, b, c); });
  add_permute_mode<0x6543'5432'4321'3210>(rows, "prmt.f4e.b32");
  add_permute_mode<0x0123'7012'6701'5670>(rows, "prmt.b4e.b32");
  add_permute_mode<0x3333'2222'1111'0000>(rows, "prmt.rc8.b32");
  add_permute_mode<0x3333'3222'3211'3210>(rows, "prmt.ecl.b32");
  add_permute_mode<0x3210'2210'1110'0000>(rows, "prmt.ecr.b32");
  add_permute_mode<0x3232'1010'3232'1010>(rows, "prmt.rc16.b32");
}

}  // namespace

void add_bit_rows(Rows& rows) {
  add_logic(rows);
  add_shifts(rows);
  add_fields(rows);
  rows.each_width<common, u32, u64>("popc", []<class T>(T a) -> u32 { return std::popcount(a); });
  rows.each_width<rare, u32, u64>("clz", []<class T>(T a) -> u32 { return std::countl_zero(a); });
  rows.each_width<rare, u32, u64>("brev", []<class T>(T a) { return reverse_bits(a); });
  rows.each<rare, s32, u32, s64, u64>("bfind", []<class T>(T a) { return highest_bit(a); });
  rows.each<rare, s32, u32, s64, u64>("bfind.shiftamt", []<class T>(T a) -> u32 {
    return highest_bit(a) == ~0U ? ~0U : bits_of<T> - 1 - highest_bit(a);
  });
  rows.add<rare>("fns.b32", [](u32 mask, u32 base, s32 offset) { return find_nth_set_bit(mask, base, offset); });
}

}  // namespace warpgauge::emulator
