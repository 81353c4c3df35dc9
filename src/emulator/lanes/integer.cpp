#include "emulator/lanes/lanewise.hpp"

namespace warpgauge::emulator {
namespace {

using enum Use;

__extension__ using s128 = __int128;
__extension__ using u128 = unsigned __int128;

template <class T, class Signed, class Unsigned>
using LikeSign = std::conditional_t<std::is_signed_v<T>, Signed, Unsigned>;

template <class T>
using Twice = std::conditional_t<sizeof(T) == 2, LikeSign<T, s32, u32>,
                                 std::conditional_t<sizeof(T) == 4, LikeSign<T, s64, u64>, LikeSign<T, s128, u128>>>;

// Wraps round instead of overflowing.
template <class T>
using Modular = std::conditional_t<sizeof(T) == 8, u64, u32>;

template <class T>
T high_product(T a, T b) {
  return static_cast<T>((Twice<T>{a} * b) >> bits_of<T>);
}

// Division by zero gives all ones. Doubles divide 32-bit integers exactly, and have vector instructions for it.
template <class T>
T quotient(T a, T b) {
  const bool negates = std::is_signed_v<T> && b == T(-1);
  const T divisor = b == 0 || negates ? 1 : b;
  const T result = sizeof(T) <= 4 ? static_cast<T>(static_cast<double>(a) / static_cast<double>(divisor)) : a / divisor;
  return b == 0 ? T(-1) : negates ? T(-Modular<T>(a)) : result;
}

template <class T>
s64 product24(T a, T b) {
  const auto low24 = [](T value) { return s64{T(u32(value) << 8) >> 8}; };
  return low24(a) * low24(b);
}

template <class Part>
u32 part(u32 word, u32 index) {
  return static_cast<Part>(word >> (index * bits_of<Part>));
}

template <class A, class B>
u32 dot_product(u32 a, u32 b, u32 sum) {
  for (u32 i = 0; i < sizeof(u32) / sizeof(A); ++i) sum += part<A>(a, i) * part<B>(b, i);
  return sum;
}

template <class A, class B>
void add_dot_products(Rows& rows, const std::string& types) {
  rows.add("dp4a." + types, [](u32 a, u32 b, u32 c) { return dot_product<A, B>(a, b, c); });
  rows.add<rare>("dp2a.lo." + types,
                 [](u32 a, u32 b, u32 c) { return dot_product<LikeSign<A, s16, u16>, B>(a, b, c); });
  rows.add<rare>("dp2a.hi." + types,
                 [](u32 a, u32 b, u32 c) { return dot_product<LikeSign<A, s16, u16>, B>(a, b >> 16, c); });
}

template <class Part, class Function>
u32 on_halves(u32 a, u32 b, Function function) {
  return u16(function(Part(a), Part(b))) | u32{u16(function(Part(a >> 16), Part(b >> 16)))} << 16;
}

template <class Part>
void add_pairs(Rows& rows, const std::string& type) {
  rows.add<rare>("add." + type,
                 [](u32 a, u32 b) { return on_halves<Part>(a, b, [](Part x, Part y) { return x + y; }); });
  rows.add<rare>("min." + type,
                 [](u32 a, u32 b) { return on_halves<Part>(a, b, [](Part x, Part y) { return std::min(x, y); }); });
  rows.add<rare>("max." + type,
                 [](u32 a, u32 b) { return on_halves<Part>(a, b, [](Part x, Part y) { return std::max(x, y); }); });
}

void add_products(Rows& rows) {
  rows.each_width<common, u16, u32, u64>("mul.lo", []<class T>(T a, T b) -> T { return Modular<T>(a) * b; });
  rows.each_width<common, u16, u32, u64>("mad.lo", []<class T>(T a, T b, T c) -> T { return Modular<T>(a) * b + c; });
  rows.each<common, s16, u16, s32, u32>("mul.hi", []<class T>(T a, T b) { return high_product(a, b); });
  rows.each<rare, s64, u64>("mul.hi", []<class T>(T a, T b) { return high_product(a, b); });
  rows.each<rare, s16, u16, s32, u32, s64, u64>(
      "mad.hi", []<class T>(T a, T b, T c) -> T { return Modular<T>(high_product(a, b)) + c; });
  rows.each<common, s16, s32, u32>("mul.wide", []<class T>(T a, T b) { return Twice<T>{a} * b; });
  rows.add("mul.wide.u16", [](u32 a, u32 b) { return (a & 0xFFFF) * (b & 0xFFFF); });
  rows.each<common, s16, u16, s32, u32>(
      "mad.wide", []<class T>(T a, T b, Twice<T> c) -> Twice<T> { return Modular<Twice<T>>(Twice<T>{a} * b) + c; });
  rows.add<rare>("mad.hi.sat.s32", [](s32 a, s32 b, s32 c) { return clamp_to<s32>(s64{high_product(a, b)} + c); });
  rows.each<rare, s32, u32>("mul24.lo", []<class T>(T a, T b) { return T(product24(a, b)); });
  rows.each<rare, s32, u32>("mul24.hi", []<class T>(T a, T b) { return T(product24(a, b) >> 16); });
  rows.each<rare, s32, u32>("mad24.lo", []<class T>(T a, T b, T c) { return T(product24(a, b) + c); });
  rows.each<rare, s32, u32>("mad24.hi", []<class T>(T a, T b, T c) { return T((product24(a, b) >> 16) + c); });
  rows.add<rare>("mad24.hi.sat.s32", [](s32 a, s32 b, s32 c) { return clamp_to<s32>((product24(a, b) >> 16) + c); });
  add_dot_products<s8, s8>(rows, "s32.s32");
  add_dot_products<s8, u8>(rows, "s32.u32");
  add_dot_products<u8, s8>(rows, "u32.s32");
  add_dot_products<u8, u8>(rows, "u32.u32");
}

}  // namespace

void add_integer_rows(Rows& rows) {
  rows.each_width<common, u16, u32, u64>("add", []<class T>(T a, T b) -> T { return a + b; });
  rows.each_width<common, u16, u32, u64>("sub", []<class T>(T a, T b) -> T { return a - b; });
  rows.each_width<common, u16, u32, u64>("neg", []<class T>(T a) -> T { return -a; });
  rows.add<rare>("add.sat.s32", [](s32 a, s32 b) { return clamp_to<s32>(s64{a} + b); });
  rows.add<rare>("sub.sat.s32", [](s32 a, s32 b) { return clamp_to<s32>(s64{a} - b); });
  rows.each_width<common, u32, u64>("add_with_carry",
                                    []<class T>(T a, T b, u32 carry) -> T { return a + b + (carry & 1); });
  rows.each_width<common, u32, u64>("carry_out", []<class T>(T a, T b, u32 carry) -> u32 {
    return ((a & b) | ((a | b) & ~T(a + b + (carry & 1)))) >> (bits_of<T> - 1);
  });
  rows.each<common, s16, s32, s64>("abs", []<class T>(T a) -> T { return a < 0 ? T(-Modular<T>(a)) : a; });
  rows.each<common, s16, u16, s32, u32, s64, u64>("min", []<class T>(T a, T b) { return a < b ? a : b; });
  rows.each<common, s16, u16, s32, u32, s64, u64>("max", []<class T>(T a, T b) { return a > b ? a : b; });
  rows.each<rare, s16, u16, s32, u32, s64, u64>(
      "sad", []<class T>(T a, T b, T c) -> T { return Modular<T>(std::max(a, b)) - std::min(a, b) + c; });

  const auto divide = []<class T>(T a, T b) { return quotient(a, b); };
  const auto remainder = []<class T>(T a, T b) -> T { return b == 0 ? T(-1) : T(a - Modular<T>(quotient(a, b)) * b); };
  rows.each<common, s16, u16, s32, u32>("div", divide);
  rows.each<common, s16, u16, s32, u32>("rem", remainder);
  rows.each<rare, s64, u64>("div", divide);
  rows.each<rare, s64, u64>("rem", remainder);
  add_products(rows);
  add_pairs<s16>(rows, "s16x2");
  add_pairs<u16>(rows, "u16x2");
  rows.add<rare>("relu.s32", [](s32 a) { return std::max(a, 0); });
  rows.add<rare>("relu.s16x2", [](u32 a) { return on_halves<s16>(a, 0, [](s16 x, s16 y) { return std::max(x, y); }); });
}

}  // namespace warpgauge::emulator
