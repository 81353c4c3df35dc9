#pragma once

#include "emulator/decode/builder.hpp"
#include "emulator/lanes/matrix_product.hpp"

// Which lane holds which element of a matrix.
namespace warpgauge::emulator {

enum class Role : u8 { a, b, accumulator };

struct MatrixShape {
  u32 m = 0, n = 0, k = 0;

  u32 rows(Role role) const { return role == Role::b ? k : m; }
  u32 columns(Role role) const { return role == Role::a ? k : n; }
};

MatrixShape shape_named_by(const Builder& builder);  // .m16n8k16

// wmma's f16 operands have more registers than they need, and repeat their elements in those.
Fragment fragment_of(MatrixShape shape, Role role, Type type, u32 registers);

}  // namespace warpgauge::emulator
