#include "emulator/lanes/moves.hpp"

#include <algorithm>
#include <cfenv>

#include "emulator/lanes/lanewise.hpp"
#include "emulator/run/state.hpp"

namespace warpgauge::emulator {
namespace {

template <class T>
void merge(T* to, const T* from, LaneMask lanes) {
#pragma GCC ivdep
  for (u32 lane = 0; lane < warp_size; ++lane) {
    const T keep = (lanes & lane_bits[lane]) == 0 ? ~T{0} : 0;
    to[lane] = (to[lane] & keep) | (from[lane] & ~keep);
  }
}

template <Width width>
void merge_op(const Op& op, Banks banks, Context& context) {
  merge_lanes(banks.at<std::byte>(op.slots[0]), banks.at<std::byte>(op.slots[1]), width, context.lanes);
}

template <class T>
void copy_op(const Op& op, Banks banks, Context& /*context*/) {
  copy_lanes(banks.at<T>(op.slots[0]), banks.at<T>(op.slots[1]));
}

void copy_mask(const Op& op, Banks banks, Context& /*context*/) {
  *banks.at<LaneMask>(op.slots[0]) = *banks.at<LaneMask>(op.slots[1]);
}

template <class T, u32 count>
void fill(const Op& op, Banks banks, Context& /*context*/) {
  std::fill_n(banks.at<T>(op.slots[0]), count, static_cast<T>(u64(op.offset) << 32 | op.flags));
}

void set_float_mode(const Op& op, Banks /*banks*/, Context& /*context*/) {
#ifdef __x86_64__
  // Much quicker than fesetround, which sets the x87 unit too.
  static constexpr std::array<u32, 4> roundings = {0x1FA0, 0x7FA0, 0x3FA0, 0x5FA0};
  constexpr u32 flush_operands_and_results = 0x8040;
  __builtin_ia32_ldmxcsr(roundings[op.offset] |
                         (Denormals(op.flags) == Denormals::flushed ? flush_operands_and_results : 0));
#else
  std::fesetround(std::array{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD}[op.offset]);
#endif
}

void read_thread_index(const Op& op, Banks banks, Context& context) {
  copy_lanes(banks.at<u32>(op.slots[0]), &context.launch.thread_indices[op.flags][context.warp->index * warp_size]);
}

}  // namespace

void merge_lanes(std::byte* to, const std::byte* from, Width width, LaneMask lanes) {
  if (width == Width::wide) return merge(reinterpret_cast<u64*>(to), reinterpret_cast<const u64*>(from), lanes);
  auto* words = reinterpret_cast<u32*>(to);
  if (width == Width::word) return merge(words, reinterpret_cast<const u32*>(from), lanes);
  *words = (*words & ~lanes) | (*reinterpret_cast<const LaneMask*>(from) & lanes);
}

Handlers copy_handlers(Width width) {
  return width == Width::wide ? hot<copy_op<u64>> : width == Width::word ? hot<copy_op<u32>> : hot<copy_mask>;
}

Handlers merge_handlers(Width width) {
  if (width == Width::predicate) return hot<merge_op<Width::predicate>>;
  return width == Width::wide ? hot<merge_op<Width::wide>> : hot<merge_op<Width::word>>;
}

Handlers constant_handlers(Width width) {
  if (width == Width::predicate) return cold<fill<LaneMask, 1>>;
  return width == Width::wide ? hot<fill<u64, warp_size>> : hot<fill<u32, warp_size>>;
}

Handlers float_mode_handlers() { return hot<set_float_mode>; }
Handlers thread_index_handlers() { return hot<read_thread_index>; }

}  // namespace warpgauge::emulator
