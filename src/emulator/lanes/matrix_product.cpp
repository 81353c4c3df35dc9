// PTX leaves the order and the rounding of a tensor core's sums open. Here they run along k, in f32 or f64.

#include "emulator/lanes/matrix_product.hpp"

#include "emulator/lanes/lanewise.hpp"
#include "emulator/lanes/narrow_float.hpp"
#include "emulator/run/state.hpp"

namespace warpgauge::emulator {
namespace {

using ptx::Type;

constexpr u32 tf32_bits = 0xFFFF'E000;

template <class Number>
using Matrix = std::array<Number, MatrixProduct::largest_matrix>;

template <class Number>
using Column = std::array<Number, warp_size>;  // one element of every lane

template <class Number, class Decode>
void decode_each(Column<Number>& column, const u32* words, u32 shift, Decode decode) {
  for (u32 lane = 0; lane < warp_size; ++lane) column[lane] = decode(words[lane] >> shift);
}

void decode(Column<float>& column, const Fragment& fragment, const u32* words, u32 shift) {
  switch (fragment.type) {
    case Type::f16: return decode_each(column, words, shift, [](u32 bits) { return Half::widen(bits); });
    case Type::bf16:
      return decode_each(column, words, shift, [](u32 bits) { return std::bit_cast<float>(bits << 16); });
    case Type::e4m3: return decode_each(column, words, shift, [](u32 bits) { return E4M3::widen(bits); });
    case Type::e5m2: return decode_each(column, words, shift, [](u32 bits) { return E5M2::widen(bits); });
    default: {
      const u32 kept = fragment.type == Type::tf32 ? tf32_bits : ~0U;
      return decode_each(column, words, 0, [&](u32 bits) { return std::bit_cast<float>(bits & kept); });
    }
  }
}

void decode(Column<double>& column, const Fragment& /*fragment*/, const u32* words, u32 /*shift*/) {
  copy_lanes(column.data(), reinterpret_cast<const double*>(words));
}

void decode(Column<s32>& column, const Fragment& fragment, const u32* words, u32 shift) {
  const u32 spare = 32 - fragment.element_bits;
  const bool has_sign = is_signed(fragment.type);
  decode_each(column, words, shift,
              [&](u32 bits) { return has_sign ? s32(bits << spare) >> spare : s32(bits << spare >> spare); });
}

template <class Number>
void gather(Matrix<Number>& matrix, const Fragment& fragment, Banks banks, const Slot*& slots) {
  for (u32 element = 0; element < fragment.places.size() / warp_size; ++element) {
    Column<Number> column;
    const u32* words = banks.at<u32>(slots[element / fragment.per_register()]);
    decode(column, fragment, words, element % fragment.per_register() * fragment.element_bits);
    const u16* places = &fragment.places[element * warp_size];
    for (u32 lane = 0; lane < warp_size; ++lane) matrix[places[lane]] = column[lane];
  }
  slots += fragment.registers;
}

template <class Number>
void scatter(const Matrix<Number>& matrix, const Fragment& fragment, Banks banks, const Slot* slots) {
  for (u32 index = 0; index < fragment.registers; ++index) {
    const u16* places = &fragment.places[index * fragment.per_register() * warp_size];
    for (u32 lane = 0; lane < warp_size; ++lane) {
      if (std::is_same_v<Number, float> && fragment.type == Type::f16) {
        banks.at<u32>(slots[index])[lane] =
            Half::narrow(float(matrix[places[lane]])) | Half::narrow(float(matrix[places[warp_size + lane]])) << 16;
      } else {
        banks.at<Number>(slots[index])[lane] = matrix[places[lane]];
      }
    }
  }
}

// Eight columns at a time, which every shape is a multiple of. Products of narrow floats are exact in f32.
template <class Number>
void accumulate(Number* sums, const Number* a_row, const Number* b_columns, const MatrixProduct& product) {
  constexpr u32 width = 8;
  if constexpr (std::is_same_v<Number, float>) {
    using Eight = float __attribute__((vector_size(width * sizeof(float)), aligned(sizeof(float))));
    Eight total = *reinterpret_cast<Eight*>(sums);
    for (u32 i = 0; i < product.k; ++i) total += a_row[i] * *reinterpret_cast<const Eight*>(b_columns + i * product.n);
    *reinterpret_cast<Eight*>(sums) = total;
  } else if constexpr (std::is_same_v<Number, double>) {
    for (u32 i = 0; i < product.k; ++i) {
      for (u32 j = 0; j < width; ++j) sums[j] = std::fma(a_row[i], b_columns[i * product.n + j], sums[j]);
    }
  } else {
    std::array<s32, width> totals{};
    const bool differs = product.term == MatrixProduct::Term::bit_xor;
    for (u32 i = 0; i < product.k; ++i) {
      const s32* b = b_columns + i * product.n;
      for (u32 j = 0; j < width; ++j) totals[j] += differs ? a_row[i] ^ b[j] : a_row[i] * b[j];
    }
    for (u32 j = 0; j < width; ++j)
      sums[j] = product.saturates ? clamp_to<s32>(s64{sums[j]} + totals[j]) : s32(u32(sums[j]) + totals[j]);
  }
}

template <class Number>
void multiply(const Op& op, Banks banks, Context& context) {
  const MatrixProduct& product = context.launch.code.products[op.flags];
  const Slot* slots = context.all_slots(op) + product.d.registers;
  alignas(slot_alignment) Matrix<Number> a, b, sums;
  gather(a, product.a, banks, slots);
  gather(b, product.b, banks, slots);
  gather(sums, product.c, banks, slots);
  for (u32 row = 0; row < product.m; ++row) {
    for (u32 column = 0; column < product.n; column += 8)
      accumulate(&sums[row * product.n + column], &a[row * product.k], &b[column], product);
  }
  scatter(sums, product.d, banks, context.all_slots(op));
}

// Not inlined, so that the matrices are off the stack before the next op runs.
template <class Number>
[[gnu::noinline]] void multiply_apart(const Op& op, Banks banks, Context& context) {
  multiply<Number>(op, banks, context);
}

}  // namespace

Handlers product_handlers(const MatrixProduct& product) {
  if (product.d.type == Type::f64) return cold<multiply_apart<double>>;
  return product.d.type == Type::s32 ? cold<multiply_apart<s32>> : hot<multiply<float>>;
}

}  // namespace warpgauge::emulator
