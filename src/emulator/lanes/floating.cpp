// These round as the CPU is set to: an op before them switches its mode where an instruction asks for another.

#include <cmath>

#include "emulator/lanes/lanewise.hpp"

namespace warpgauge::emulator {
namespace {

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == sizeof(u32), u32, u64>;

template <class T, class Function>
T on_bits(T a, T b, Function function) {
  return std::bit_cast<T>(function(std::bit_cast<BitsOf<T>>(a), std::bit_cast<BitsOf<T>>(b)));
}

// A NaN loses to a number, and -0 is less than +0.
template <class T>
T minimum(T a, T b) {
  const T smaller = b < a || std::isnan(a) ? b : a;
  return unless_nan(smaller, a == b ? on_bits(a, b, std::bit_or<>{}) : smaller);
}

template <class T>
T maximum(T a, T b) {
  const T larger = b > a || std::isnan(a) ? b : a;
  return unless_nan(larger, a == b ? on_bits(a, b, std::bit_and<>{}) : larger);
}

}  // namespace

void add_float_rows(Rows& rows) {
  using enum Use;
  rows.each<common, float, double>("add", []<class T>(T a, T b) { return canonical(a + b); });
  rows.each<common, float, double>("sub", []<class T>(T a, T b) { return canonical(a - b); });
  rows.each<common, float, double>("mul", []<class T>(T a, T b) { return canonical(a * b); });
  rows.each<common, float, double>("div", []<class T>(T a, T b) { return canonical(a / b); });
  rows.each<common, float, double>("fma", []<class T>(T a, T b, T c) { return canonical(std::fma(a, b, c)); });
  rows.each<common, float, double>("rcp", []<class T>(T a) { return canonical(1 / a); });
  rows.each<common, float, double>("sqrt", []<class T>(T a) { return canonical(std::sqrt(a)); });
  rows.each<common, float, double>("abs", []<class T>(T a) { return unless_nan(a, std::abs(a)); });
  rows.each<common, float, double>("neg", []<class T>(T a) { return unless_nan(a, -a); });
  rows.each<common, float, double>("min", []<class T>(T a, T b) { return minimum(a, b); });
  rows.each<common, float, double>("max", []<class T>(T a, T b) { return maximum(a, b); });
  rows.each<rare, float, double>("copysign", []<class T>(T sign, T a) { return std::copysign(a, sign); });
  rows.add<rare>("min.NaN.f32",
                 [](float a, float b) { return std::isunordered(a, b) ? canonical(a + b) : minimum(a, b); });
  rows.add<rare>("max.NaN.f32",
                 [](float a, float b) { return std::isunordered(a, b) ? canonical(a + b) : maximum(a, b); });
  rows.add<rare>("xorsign.f32", [](float result, float a, float b) {
    return std::isnan(result) ? result : std::copysign(result, on_bits(a, b, std::bit_xor<>{}));
  });

  rows.add("canonical.f32", [](float a) { return canonical(a); });

  // What the modifiers .ftz, .sat and .relu add.
  rows.add("flush.f32", [](u32 a) { return (a & 0x7F80'0000) == 0 ? a & 0x8000'0000 : a; });
  rows.each<common, float, double>("saturate", []<class T>(T a) -> T { return a > 0 ? (a < 1 ? a : 1) : 0; });
  rows.add<rare>("relu.f32", [](float a) { return a <= 0 ? 0 : a; });
}

}  // namespace warpgauge::emulator
