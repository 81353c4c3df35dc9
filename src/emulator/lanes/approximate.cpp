// The GPU's special-function unit is right to about 22 bits. These are at least as close, though not in the same
// bits. They are plain series without branches, so they vectorise and give the same result on every target.

#include <cmath>
#include <numbers>

#include "emulator/lanes/lanewise.hpp"

namespace warpgauge::emulator {
namespace {

using std::bit_cast;

constexpr int fraction_bits = 23, exponent_bias = 127;
constexpr float infinity = std::numeric_limits<float>::infinity(), not_a_number = bit_cast<float>(0x7FFFFFFF);

// Adding and subtracting this rounds a small number to a whole one, which is then in the sum's low bits.
constexpr float whole_maker = 0x1.8p23F;

template <class... Higher>
float series(float x, double lowest, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return static_cast<float>(lowest);
  } else {
    return static_cast<float>(lowest) + x * series(x, higher...);
  }
}

float power_of_two(s32 exponent) { return bit_cast<float>(u32(exponent + exponent_bias) << fraction_bits); }

float exp2_of(float x) {
  const float bounded = x > -160 ? (x < 160 ? x : 160) : -160;
  const float sum = bounded + whole_maker;
  const s32 whole = bit_cast<s32>(sum) - bit_cast<s32>(whole_maker);
  const float rest = (bounded - (sum - whole_maker)) * std::numbers::ln2_v<float>;
  const float factor = series(rest, 1, 1, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040);
  return std::isnan(x) ? not_a_number : factor * power_of_two(whole >> 1) * power_of_two(whole - (whole >> 1));
}

float log2_of(float x) {
  const bool is_denormal = x < std::numeric_limits<float>::min();
  const u32 bits = bit_cast<u32>(is_denormal ? x * 0x1p24F : x);
  const s32 exponent = s32(bits - bit_cast<u32>(std::numbers::sqrt2_v<float> / 2)) >> fraction_bits;
  const float near_one = bit_cast<float>(bits - (u32(exponent) << fraction_bits));
  const float ratio = (near_one - 1) / (near_one + 1);
  const float rest = ratio * series(ratio * ratio, 2, 2. / 3, 2. / 5, 2. / 7, 2. / 9) * std::numbers::log2e_v<float>;
  const float result = static_cast<float>(exponent - (is_denormal ? 24 : 0)) + rest;
  return x > 0 ? (x == infinity ? x : result) : (x == 0 ? -infinity : not_a_number);
}

// Like the GPU's, the argument is first turned into turns in single precision, so large ones lose accuracy.
float fraction_of_turn(float x) {
  const float turns = x * (std::numbers::inv_pi_v<float> / 2);
  return turns - std::rint(turns);
}

float sine_within_quarter_turn(float turns) {
  const float x = turns * (2 * std::numbers::pi_v<float>);
  return canonical(x * series(x * x, 1, -1. / 6, 1. / 120, -1. / 5040, 1. / 362880, -1. / 39916800));
}

float sine_of(float x) {
  const float turns = fraction_of_turn(x);
  return sine_within_quarter_turn(std::abs(turns) > 0.25F ? std::copysign(0.5F, turns) - turns : turns);
}

float tanh_of(float x) {
  const float large = 1 - 2 / (exp2_of(std::abs(x) * (2 * std::numbers::log2e_v<float>)) + 1);
  return canonical(std::abs(x) < 0.125F ? x * series(x * x, 1, -1. / 3, 2. / 15, -17. / 315) : std::copysign(large, x));
}

// The .ftz.f64 forms read and write only the upper word, as a first guess for Newton's method.
double upper_word(double x) {
  const double kept = bit_cast<double>(bit_cast<u64>(x) >> 32 << 32);
  return std::abs(kept) < std::numeric_limits<double>::min() ? std::copysign(0, x) : kept;
}

double first_guess(double x) { return std::isnan(x) ? bit_cast<double>(u64{0x7FFFFFFF} << 32) : upper_word(x); }

}  // namespace

void add_approximate_rows(Rows& rows) {
  using enum Use;
  rows.add("ex2.f32", [](float x) { return exp2_of(x); });
  rows.add("lg2.f32", [](float x) { return log2_of(x); });
  rows.add("sin.f32", [](float x) { return sine_of(x); });
  rows.add("cos.f32", [](float x) { return sine_within_quarter_turn(0.25F - std::abs(fraction_of_turn(x))); });
  rows.add("tanh.f32", [](float x) { return tanh_of(x); });
  rows.each<common, float, double>("rsqrt", []<class T>(T x) { return canonical(1 / std::sqrt(x)); });
  rows.add("div.approx.f32",
           [](float a, float b) { return canonical(a / (std::abs(b) > 0x1p126F ? b * infinity : b)); });
  rows.add("rcp.approx.ftz.f64", [](double x) { return first_guess(1 / upper_word(x)); });
  rows.add("rsqrt.approx.ftz.f64", [](double x) { return first_guess(1 / std::sqrt(upper_word(x))); });
}

}  // namespace warpgauge::emulator
