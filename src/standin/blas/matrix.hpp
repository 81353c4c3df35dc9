#pragma once

// Matrices and vectors of any of cuBLAS's real types, as host code sees them.

#include <library_types.h>

#include <cstddef>
#include <cstdint>

namespace warpgauge::standin {

// 0 for a type that is not covered.
std::size_t size_of(cudaDataType type);

// A double holds every value of every covered type. Storing rounds to nearest.
double load_rare(const void* place, cudaDataType type);
void store_rare(void* place, cudaDataType type, double value);

inline double load(const void* place, cudaDataType type) {
  if (type == CUDA_R_32F) return *static_cast<const float*>(place);
  return type == CUDA_R_64F ? *static_cast<const double*>(place) : load_rare(place, type);
}

inline void store(void* place, cudaDataType type, double value) {
  if (type == CUDA_R_32F) {
    *static_cast<float*>(place) = static_cast<float>(value);
  } else if (type == CUDA_R_64F) {
    *static_cast<double*>(place) = value;
  } else {
    store_rare(place, type, value);
  }
}

// Steps are in bytes and may be negative. A vector is one column.
struct Matrix {
  std::byte* first = nullptr;
  cudaDataType type = CUDA_R_32F;
  std::int64_t rows = 0, columns = 0;
  std::int64_t row_step = 0, column_step = 0;

  std::byte* place(std::int64_t row, std::int64_t column) const {
    return first + row * row_step + column * column_step;
  }
  double get(std::int64_t row, std::int64_t column = 0) const { return load(place(row, column), type); }
  void set(std::int64_t row, std::int64_t column, double value) const { store(place(row, column), type, value); }
  Matrix transposed() const { return {first, type, columns, rows, column_step, row_step}; }
  double bytes() const { return static_cast<double>(rows * columns) * static_cast<double>(size_of(type)); }
};

// As in BLAS, an operand whose factor is 0 is never read, so it may hold anything.
// c = alpha a b + beta c, summed in single precision unless c holds doubles or integers.
void multiply(double alpha, const Matrix& a, const Matrix& b, double beta, const Matrix& c);
// c = alpha a + beta b
void combine(double alpha, const Matrix& a, double beta, const Matrix& b, const Matrix& c);

void rotate(const Matrix& x, const Matrix& y, double cosine, double sine);
void exchange(const Matrix& x, const Matrix& y);
double dot(const Matrix& x, const Matrix& y);
double norm(const Matrix& x);
double sum_of_magnitudes(const Matrix& x);

// The first element of the largest or the smallest magnitude, counted from 1; 0 if there is none.
double index_of_extreme(const Matrix& x, bool largest);

}  // namespace warpgauge::standin
