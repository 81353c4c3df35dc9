#include <cmath>

#include "emulator/lanes/lanewise.hpp"

namespace warpgauge::emulator {

// `gt` and `ge` are `lt` and `le` with the operands swapped.
void add_comparison_rows(Rows& rows) {
  using enum Use;
  const auto equal = []<class T>(T a, T b) { return a == b; };
  const auto unequal = []<class T>(T a, T b) { return a != b; };
  rows.each_width<common, u16, u32, u64>("setp.eq", equal);
  rows.each_width<common, u16, u32, u64>("setp.ne", unequal);
  rows.each<common, s16, u16, s32, u32, s64, u64, float, double>("setp.lt", []<class T>(T a, T b) { return a < b; });
  rows.each<common, s16, u16, s32, u32, s64, u64, float, double>("setp.le", []<class T>(T a, T b) { return a <= b; });
  rows.each<common, float, double>("setp.eq", equal);
  rows.each<common, float, double>("setp.neu", unequal);
  rows.each<common, float, double>("setp.ltu", []<class T>(T a, T b) { return !(a >= b); });
  rows.each<common, float, double>("setp.leu", []<class T>(T a, T b) { return !(a > b); });
  rows.each<rare, float, double>("setp.ne", []<class T>(T a, T b) { return std::islessgreater(a, b); });
  rows.each<rare, float, double>("setp.equ", []<class T>(T a, T b) { return !std::islessgreater(a, b); });
  rows.each<rare, float, double>("setp.num", []<class T>(T a, T b) { return !std::isunordered(a, b); });
  rows.each<rare, float, double>("setp.nan", []<class T>(T a, T b) { return std::isunordered(a, b); });

  rows.each<rare, float, double>("testp.finite", []<class T>(T a) { return std::isfinite(a); });
  rows.each<rare, float, double>("testp.infinite", []<class T>(T a) { return std::isinf(a); });
  rows.each<rare, float, double>("testp.number", []<class T>(T a) { return !std::isnan(a); });
  rows.each<rare, float, double>("testp.notanumber", []<class T>(T a) { return std::isnan(a); });
  rows.each<rare, float, double>("testp.normal", []<class T>(T a) { return std::isnormal(a) || a == 0; });
  rows.each<rare, float, double>("testp.subnormal", []<class T>(T a) { return std::fpclassify(a) == FP_SUBNORMAL; });

  rows.each_width<common, u32, u64>("selp", []<class T>(T a, T b, bool first) { return first ? a : b; });
}

}  // namespace warpgauge::emulator
