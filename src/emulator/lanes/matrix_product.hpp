#pragma once

#include <vector>

#include "emulator/op.hpp"

namespace warpgauge::emulator {

// A matrix spread over the registers of a warp.
struct Fragment {
  ptx::Type type = ptx::Type::none;
  u32 element_bits = 0;
  u32 registers = 0;
  std::vector<u16> places;  // row-major, for element e of lane l at e * 32 + l

  u32 per_register() const { return element_bits < 32 ? 32 / element_bits : 1; }
};

// D = A * B + C, where A is m by k.
struct MatrixProduct {
  enum class Term : u8 { product, bit_xor };

  static constexpr u32 largest_matrix = 4096;  // elements

  u32 m = 0, n = 0, k = 0;
  Fragment d, a, b, c;
  Term term = Term::product;
  bool saturates = false;
};

// The slots are the fragments' registers. Op::flags is an index in Code::products.
Handlers product_handlers(const MatrixProduct& product);

}  // namespace warpgauge::emulator
