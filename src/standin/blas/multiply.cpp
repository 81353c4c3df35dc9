// The product of two matrices. Threads take tiles of the result in turn. For each stretch of the inner dimension, the
// operands are packed into strips, which also transposes and widens them, and a block that fits the vector registers
// is summed over each pair of strips.

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "probe/probe.hpp"
#include "standin/blas/matrix.hpp"

#ifdef __x86_64__
#define FOR_THIS_CPU __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define FOR_THIS_CPU
#endif

namespace warpgauge::standin {
namespace {

using Index = std::int64_t;

constexpr Index vector_bytes = 32, block_columns = 6;
constexpr Index tile_rows = 256, tile_columns = 64 * block_columns, tile_depth = 256;
constexpr double flops_worth_a_thread = 2e7, flops_worth_a_progress_bar = 2e10;

template <class Real>
constexpr Index block_rows = 2 * vector_bytes / sizeof(Real);

Index round_up(Index count, Index unit) { return (count + unit - 1) / unit * unit; }

Matrix part(const Matrix& whole, Index row, Index column, Index rows, Index columns) {
  return {whole.place(row, column),
          whole.type,
          std::min(rows, whole.rows - row),
          std::min(columns, whole.columns - column),
          whole.row_step,
          whole.column_step};
}

// Strips of `width` rows, each stored column by column and padded with zeros.
template <class Real>
void pack(const Matrix matrix, Index width, std::vector<Real>& strips) {
  strips.assign(round_up(matrix.rows, width) * matrix.columns, 0);
  Real* next = strips.data();
  for (Index first = 0; first < matrix.rows; first += width) {
    const Index rows = std::min(width, matrix.rows - first);
    for (Index column = 0; column < matrix.columns; ++column, next += width) {
      for (Index row = 0; row < rows; ++row) next[row] = static_cast<Real>(matrix.get(first + row, column));
    }
  }
}

template <class Real>
[[gnu::always_inline]] inline void add_block_of(const Real* a, const Real* b, Index depth, Real* sums, Index pitch) {
  using Vector [[gnu::vector_size(vector_bytes), gnu::aligned(sizeof(Real)), gnu::may_alias]] = Real;
  Vector upper[block_columns] = {}, lower[block_columns] = {};
  for (Index step = 0; step < depth; ++step, a += block_rows<Real>, b += block_columns) {
    const Vector top = reinterpret_cast<const Vector*>(a)[0], bottom = reinterpret_cast<const Vector*>(a)[1];
#pragma GCC unroll 6
    for (Index column = 0; column < block_columns; ++column) {
      upper[column] += top * b[column];
      lower[column] += bottom * b[column];
    }
  }
#pragma GCC unroll 6
  for (Index column = 0; column < block_columns; ++column) {
    reinterpret_cast<Vector*>(sums + column * pitch)[0] += upper[column];
    reinterpret_cast<Vector*>(sums + column * pitch)[1] += lower[column];
  }
}

FOR_THIS_CPU void add_block(const float* a, const float* b, Index depth, float* sums, Index pitch) {
  add_block_of(a, b, depth, sums, pitch);
}

FOR_THIS_CPU void add_block(const double* a, const double* b, Index depth, double* sums, Index pitch) {
  add_block_of(a, b, depth, sums, pitch);
}

// `a` and `b` both have the inner dimension as their columns.
template <class Real>
void multiply_tile(double alpha, const Matrix& a, const Matrix& b, double beta, const Matrix& c) {
  const Index pitch = round_up(c.rows, block_rows<Real>);
  std::vector<Real> sums(pitch * round_up(c.columns, block_columns)), a_strips, b_strips;
  for (Index first = 0; first < a.columns && alpha != 0; first += tile_depth) {
    const Index depth = std::min(tile_depth, a.columns - first);
    pack(part(a, 0, first, a.rows, depth), block_rows<Real>, a_strips);
    pack(part(b, 0, first, b.rows, depth), block_columns, b_strips);
    for (Index column = 0; column < c.columns; column += block_columns) {
      for (Index row = 0; row < c.rows; row += block_rows<Real>) {
        add_block(&a_strips[row * depth], &b_strips[column * depth], depth, &sums[column * pitch + row], pitch);
      }
    }
  }
  constexpr auto size = static_cast<Index>(sizeof(Real));
  const Matrix product{reinterpret_cast<std::byte*>(sums.data()),
                       size == sizeof(float) ? CUDA_R_32F : CUDA_R_64F,
                       c.rows,
                       c.columns,
                       size,
                       pitch * size};
  combine(alpha, product, beta, c, c);
}

}  // namespace

void multiply(double alpha, const Matrix& a, const Matrix& b, double beta, const Matrix& c) {
  const auto tile_function =
      c.type == CUDA_R_64F || c.type == CUDA_R_32I ? multiply_tile<double> : multiply_tile<float>;
  const Index tiles_down = round_up(c.rows, tile_rows) / tile_rows;
  const Index tiles = tiles_down * (round_up(c.columns, tile_columns) / tile_columns);
  const double flops = 2.0 * static_cast<double>(c.rows * c.columns) * static_cast<double>(a.columns);
  std::atomic<Index> next = 0;
  const auto work = [&](bool shows_progress) {
    for (Index tile = next++; tile < tiles && !probe::interrupted(); tile = next++) {
      if (shows_progress) probe::show_progress("cuBLAS", tile, tiles);
      const Index row = tile % tiles_down * tile_rows, column = tile / tiles_down * tile_columns;
      tile_function(alpha, part(a, row, 0, tile_rows, a.columns), part(b.transposed(), column, 0, tile_columns, b.rows),
                    beta, part(c, row, column, tile_rows, tile_columns));
    }
    if (shows_progress) probe::show_progress("", 0, 0);
  };
  const Index threads = flops < flops_worth_a_thread ? 1 : std::min<Index>(tiles, std::thread::hardware_concurrency());
  std::vector<std::jthread> helpers;
  for (Index helper = 1; helper < threads; ++helper) helpers.emplace_back(work, false);
  work(flops > flops_worth_a_progress_bar);
}

}  // namespace warpgauge::standin
