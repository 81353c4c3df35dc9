#pragma once

#include <algorithm>
#include <cmath>

#include "emulator/op.hpp"

// Floating-point formats narrower than f32.
namespace warpgauge::emulator {

template <int exponent_bits, int fraction_bits, bool has_infinity = true>
struct NarrowFloat {
  static constexpr int bias = (1 << (exponent_bits - 1)) - 1;
  static constexpr u32 sign_bit = 1U << (exponent_bits + fraction_bits);
  static constexpr u32 nan = sign_bit - 1;
  static constexpr u32 overflow = has_infinity ? sign_bit - (1U << fraction_bits) : nan;

  static float widen(u32 bits) {
    const u32 magnitude = bits & nan, moved = magnitude << (23 - fraction_bits);
    const float finite = std::bit_cast<float>(moved) * std::bit_cast<float>(u32{2 * 127 - bias} << 23);
    const u32 widened = magnitude >= overflow ? moved | 0x7F80'0000 : std::bit_cast<u32>(finite);
    return std::bit_cast<float>(widened | (bits & sign_bit) << (31 - exponent_bits - fraction_bits));
  }

  // Adding a power of two whose last place is the format's does the rounding, and leaves the number of such places in
  // the low bits of the sum.
  static u32 narrow(double value, Rounding rounding = Rounding::nearest, bool keep_finite = false) {
    constexpr int double_fraction = 52, double_bias = 1023, lowest_exponent = double_bias + 1 - bias;
    const bool is_negative = std::bit_cast<s64>(value) < 0;
    const double magnitude = std::abs(value) < 0x1p200 ? std::abs(value) : 0x1p200;
    const s32 exponent = std::max(s32(std::bit_cast<u64>(magnitude) >> double_fraction), lowest_exponent);
    const auto scale = std::bit_cast<double>(u64(exponent + double_fraction - fraction_bits) << double_fraction);
    const double sum = magnitude + scale;
    u32 bits = (u32(exponent - lowest_exponent) << fraction_bits) + u32(std::bit_cast<u64>(sum));

    const bool outward = rounding == (is_negative ? Rounding::down : Rounding::up);
    const bool inward = rounding != Rounding::nearest && !outward;
    bits += u32(outward && sum - scale < magnitude) - u32(inward && sum - scale > magnitude);
    bits = std::min(bits, keep_finite || (inward && !std::isinf(value)) ? overflow - 1 : overflow);
    const u32 payload = u32(std::bit_cast<u64>(value) >> (double_fraction - fraction_bits)) & nan;
    return (std::isnan(value) ? payload | overflow | 1U << (fraction_bits - 1) : bits) | (is_negative ? sign_bit : 0);
  }

  // To nearest. From f32 there is only one NaN.
  static u32 narrow(float value) {
    constexpr int dropped = 23 - fraction_bits;
    constexpr u32 smallest_normal = (128 - bias) << 23, scale = smallest_normal + (dropped << 23);
    const u32 all = std::bit_cast<u32>(value), magnitude = all & 0x7FFF'FFFF;
    const u32 denormal = std::bit_cast<u32>(std::abs(value) + std::bit_cast<float>(scale)) - scale;
    const u32 normal =
        (magnitude - smallest_normal + (1 << 23) + (1 << (dropped - 1)) - 1 + (all >> dropped & 1)) >> dropped;
    const u32 bits = magnitude < smallest_normal ? denormal : std::min(normal, overflow);
    return std::isnan(value) ? nan : bits | (all >> 31) * sign_bit;
  }
};

using Half = NarrowFloat<5, 10>;
using BrainFloat = NarrowFloat<8, 7>;
using E4M3 = NarrowFloat<4, 3, false>;
using E5M2 = NarrowFloat<5, 2>;

// a * b + c for narrow operands, with the last bit set if anything was lost. Rounding that again, to a format at least
// two bits shorter, gives what one rounding would have.
inline float fma_to_odd(float a, float b, float c) {
  const double product = double{a} * b, sum = product + c;
  const double part = sum - product, lost_in_sum = (product - (sum - part)) + (c - part);
  const auto rounded = static_cast<float>(sum);
  const double lost = (sum - rounded) + lost_in_sum;
  const u32 bits = std::bit_cast<u32>(rounded);
  const u32 odd = (bits - u32((lost < 0) != (sum < 0))) | 1;
  return std::bit_cast<float>(std::abs(lost) > 0 && !std::isinf(rounded) ? odd : bits);
}

}  // namespace warpgauge::emulator
