#include "emulator/lanes/narrow_float.hpp"

#include "emulator/lanes/lanewise.hpp"

namespace warpgauge::emulator {
namespace {

using enum Use;

template <class Format, Use use>
void add_format(Rows& rows, const std::string& name) {
  rows.add<use>("widen." + name, [](u32 a) { return Format::widen(a); });
  rows.add<rare>("round." + name, [](double a, u32 rounding, bool keep_finite) {
    return Format::narrow(a, Rounding(rounding), keep_finite);
  });
  if constexpr (use == common) rows.add("narrow." + name, [](float a) { return Format::narrow(a); });
}

}  // namespace

void add_narrow_float_rows(Rows& rows) {
  add_format<Half, common>(rows, "f16");
  add_format<BrainFloat, common>(rows, "bf16");
  add_format<E4M3, rare>(rows, "e4m3");
  add_format<E5M2, rare>(rows, "e5m2");
  rows.add("fma_to_odd.f32", [](float a, float b, float c) { return fma_to_odd(a, b, c); });
  rows.add<rare>("flush.f16", [](u32 a) { return (a & Half::overflow) == 0 ? a & Half::sign_bit : a; });

  // A result is flushed if it would be below the smallest normal number even with an unlimited exponent.
  rows.add<rare>("flush_result.f16", [](float a) { return std::abs(a) < 0x1.FFEp-15F ? std::copysign(0.0F, a) : a; });

  // tf32 is an f32 whose 13 lowest bits are zero.
  rows.add<rare>("round.tf32", [](double a, u32 rounding, bool keep_finite) {
    return NarrowFloat<8, 10>::narrow(a, Rounding(rounding), keep_finite) << 13;
  });
  rows.add<rare>("round_away.tf32",
                 [](u32 a) { return ((a & 0x7F80'0000) == 0x7F80'0000 ? a : a + 0x1000) >> 13 << 13; });
}

}  // namespace warpgauge::emulator
