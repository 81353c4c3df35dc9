#include <cmath>

#include "emulator/lanes/lanewise.hpp"

namespace warpgauge::emulator {
namespace {

using enum Use;

// Towards zero, saturating. A NaN gives 0 from f32 to 32 bits, and otherwise the top bit alone.
template <class Integer, class Real>
Integer to_integer(Real x) {
  using Limits = std::numeric_limits<Integer>;
  constexpr Real lowest = Limits::min(), beyond = Real(u64{1} << (Limits::digits - 1)) * 2;
  constexpr Integer from_nan =
      sizeof(Integer) == 4 && sizeof(Real) == 4 ? 0 : Integer(u64{1} << (bits_of<Integer> - 1));
  const auto inside = static_cast<Integer>(x > lowest && x < beyond ? x : lowest);
  return std::isnan(x) ? from_nan : x >= beyond ? Limits::max() : inside;
}

// Rounding down, the compiler's own sequence for an unsigned zero gives -0.
template <class Real, class Integer>
Real to_real(Integer x) {
  return std::is_signed_v<Integer> ? static_cast<Real>(x) : std::abs(static_cast<Real>(x));
}

template <class Real>
void add_real_conversions(Rows& rows, const std::string& real) {
  const auto from_integer = []<class T>(T x) { return to_real<Real>(x); };
  const auto truncate = []<class T>(Real x) { return to_integer<T>(x); };
  rows.each<common, s32, u32>("cvt." + real, from_integer);
  rows.each<rare, s64, u64>("cvt." + real, from_integer);
  rows.each<common, s32>("truncate." + real, truncate);
  rows.each<rare, u32, s64, u64>("truncate." + real, truncate);
}

}  // namespace

void add_conversion_rows(Rows& rows) {
  rows.add("extend.u8", [](u32 a) { return a & 0xFF; });
  rows.add("extend.u16", [](u32 a) { return a & 0xFFFF; });
  rows.add("extend.s8", [](u32 a) { return s32(a << 24) >> 24; });
  rows.add("extend.s16", [](u32 a) { return s32(a << 16) >> 16; });
  rows.add("widen.u32", [](u32 a) { return u64{a}; });
  rows.add("widen.s32", [](s32 a) { return s64{a}; });
  rows.add("low.b64", [](u64 a) { return u32(a); });
  rows.add("high.b64", [](u64 a) { return u32(a >> 32); });
  rows.add("pack.b64", [](u32 low, u32 high) { return u64{high} << 32 | low; });
  rows.add("pack.b32", [](u32 low, u32 high) { return high << 16 | (low & 0xFFFF); });
  rows.add<rare>("pack.b16", [](u32 low, u32 high) { return high << 8 | (low & 0xFF); });

  add_real_conversions<float>(rows, "f32");
  add_real_conversions<double>(rows, "f64");
  rows.add("cvt.f64.f32", [](float a) { return double{a}; });
  rows.add("cvt.f32.f64", [](double a) { return static_cast<float>(a); });
  rows.each<common, float, double>("rni", []<class T>(T a) { return unless_nan(a, std::rint(a)); });
  rows.each<common, float, double>("rzi", []<class T>(T a) { return unless_nan(a, std::trunc(a)); });
  rows.each<common, float, double>("rmi", []<class T>(T a) { return unless_nan(a, std::floor(a)); });
  rows.each<common, float, double>("rpi", []<class T>(T a) { return unless_nan(a, std::ceil(a)); });
}

}  // namespace warpgauge::emulator
