// Every fragment is made of tiles of eight rows. Four neighbouring lanes share a row of a tile, a register each (two
// for an accumulator of 32 or 64 bits). B's tiles are transposed.

#include "emulator/instructions/fragments.hpp"

#include <cstdio>

#include "base/error.hpp"

namespace warpgauge::emulator {
namespace {

constexpr u32 tile_rows = 8, lanes_per_row = 4;

u32 element_bits(Type type) {
  return type == Type::b1 ? 1 : type == Type::s4 || type == Type::u4 ? 4 : 8 * size_of(type);
}

struct Place {
  u32 row, column;
};

// Tiles go down a band of 16 rows, then across, then on to the next band. B's go across first.
Place place_of(Role role, u32 rows, u32 columns, u32 run, u32 lane, u32 element) {
  const u32 tile = element / run, tile_columns = lanes_per_row * run, across = columns / tile_columns;
  const u32 band = role == Role::b ? 1 : std::min(rows / tile_rows, 2U);
  const u32 down = tile % band + tile / (band * across) * band;
  return {down * tile_rows + lane / lanes_per_row,
          tile / band % across * tile_columns + lane % lanes_per_row * run + element % run};
}

}  // namespace

MatrixShape shape_named_by(const Builder& builder) {
  for (const std::string_view word : builder.instruction().words()) {
    MatrixShape shape;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): three digits cannot overflow
    if (std::sscanf(std::string(word).c_str(), "m%3un%3uk%3u", &shape.m, &shape.n, &shape.k) != 3) continue;
    const auto fits = [](u32 side) { return side == 8 || side == 16 || side == 32; };
    if (fits(shape.m) && fits(shape.n) && shape.k <= MatrixProduct::largest_matrix / std::max(shape.m, shape.n))
      return shape;
  }
  throw Error("it has no such shape");
}

Fragment fragment_of(MatrixShape shape, Role role, Type type, u32 registers) {
  Fragment fragment{.type = type, .element_bits = element_bits(type), .registers = registers};
  if (fragment.element_bits == 0 || fragment.element_bits > 64) throw Error("it has no such form");

  // A product that is wider than it is high is done as its transpose, with A and B in each other's places.
  const bool is_mirrored = shape.n > shape.m;
  const Role played = !is_mirrored || role == Role::accumulator ? role : role == Role::a ? Role::b : Role::a;
  const bool is_transposed = role == Role::b || (is_mirrored && role == Role::accumulator);
  const u32 rows = is_transposed ? shape.columns(role) : shape.rows(role),
            columns = is_transposed ? shape.rows(role) : shape.columns(role);
  const u32 run = role == Role::accumulator ? 2 : fragment.per_register(), elements = rows * columns / warp_size;
  const u32 held = registers * fragment.per_register();
  if (columns == 0 || columns % (lanes_per_row * run) != 0 || held < elements ||
      (role == Role::accumulator && held != elements)) {
    throw Error("its registers do not fit its shape");
  }
  for (u32 element = 0; element < elements; ++element) {
    for (u32 lane = 0; lane < warp_size; ++lane) {
      const auto [row, column] = place_of(played, rows, columns, run, lane, element);
      fragment.places.push_back(is_transposed ? column * rows + row : row * columns + column);
    }
  }
  return fragment;
}

}  // namespace warpgauge::emulator
