#include <algorithm>
#include <bit>
#include <cmath>

#include "standin/blas/matrix.hpp"

namespace warpgauge::standin {
namespace {

// A 16-bit floating-point format.
struct Format {
  int fraction_bits, bias;

  std::uint16_t infinity() const { return (2 * bias + 1) << fraction_bits; }

  double decode(std::uint16_t bits) const {
    const int magnitude = bits & 0x7fff, exponent = magnitude >> fraction_bits;
    const int significand = magnitude - (std::max(exponent - 1, 0) << fraction_bits);
    const double value = magnitude > infinity() ? NAN
                         : magnitude == infinity()
                             ? INFINITY
                             : significand * power_of_two(std::max(exponent, 1) - bias - fraction_bits);
    return bits == magnitude ? value : -value;
  }

  std::uint16_t encode(double value) const {
    if (std::isnan(value)) return 0x7fff;
    const int exponent = std::clamp(std::ilogb(value), 1 - bias, bias + 1);
    const double significand = std::nearbyint(std::abs(value) * power_of_two(fraction_bits - exponent));
    const double magnitude = std::min<double>(significand + ((exponent + bias - 1) << fraction_bits), infinity());
    return static_cast<std::uint16_t>(magnitude) | (std::signbit(value) ? 0x8000 : 0);
  }

  static double power_of_two(int exponent) { return std::bit_cast<double>(std::uint64_t(exponent + 1023) << 52); }
};

constexpr Format half{10, 15}, bfloat{7, 127};

}  // namespace

std::size_t size_of(cudaDataType type) {
  switch (type) {
    case CUDA_R_8I: return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF: return 2;
    case CUDA_R_32F:
    case CUDA_R_32I: return 4;
    case CUDA_R_64F: return 8;
    default: return 0;
  }
}

double load_rare(const void* place, cudaDataType type) {
  if (type == CUDA_R_8I) return *static_cast<const std::int8_t*>(place);
  if (type == CUDA_R_32I) return *static_cast<const std::int32_t*>(place);
  return (type == CUDA_R_16F ? half : bfloat).decode(*static_cast<const std::uint16_t*>(place));
}

void store_rare(void* place, cudaDataType type, double value) {
  if (type == CUDA_R_8I) {
    *static_cast<std::int8_t*>(place) = static_cast<std::int8_t>(std::llrint(value));
  } else if (type == CUDA_R_32I) {
    *static_cast<std::int32_t*>(place) = static_cast<std::int32_t>(std::llrint(value));
  } else {
    *static_cast<std::uint16_t*>(place) = (type == CUDA_R_16F ? half : bfloat).encode(value);
  }
}

void combine(double alpha, const Matrix& a, double beta, const Matrix& b, const Matrix& c) {
  for (std::int64_t column = 0; column < c.columns; ++column) {
    for (std::int64_t row = 0; row < c.rows; ++row) {
      const double first = alpha == 0 ? 0 : alpha * a.get(row, column);
      c.set(row, column, beta == 0 ? first : first + beta * b.get(row, column));
    }
  }
}

void rotate(const Matrix& x, const Matrix& y, double cosine, double sine) {
  for (std::int64_t row = 0; row < x.rows; ++row) {
    const double first = x.get(row), second = y.get(row);
    x.set(row, 0, cosine * first + sine * second);
    y.set(row, 0, cosine * second - sine * first);
  }
}

void exchange(const Matrix& x, const Matrix& y) {
  for (std::int64_t row = 0; row < x.rows; ++row) {
    const double first = x.get(row);
    x.set(row, 0, y.get(row));
    y.set(row, 0, first);
  }
}

double dot(const Matrix& x, const Matrix& y) {
  double sum = 0;
  for (std::int64_t row = 0; row < x.rows; ++row) sum += x.get(row) * y.get(row);
  return sum;
}

// A long double has the range for the square of any double.
double norm(const Matrix& x) {
  long double sum = 0;
  for (std::int64_t row = 0; row < x.rows; ++row) sum += static_cast<long double>(x.get(row)) * x.get(row);
  return static_cast<double>(std::sqrt(sum));
}

double sum_of_magnitudes(const Matrix& x) {
  double sum = 0;
  for (std::int64_t row = 0; row < x.rows; ++row) sum += std::abs(x.get(row));
  return sum;
}

double index_of_extreme(const Matrix& x, bool largest) {
  std::int64_t best = 0;
  for (std::int64_t row = 1; row < x.rows; ++row) {
    const double magnitude = std::abs(x.get(row)), record = std::abs(x.get(best));
    if (largest ? magnitude > record : magnitude < record) best = row;
  }
  return x.rows == 0 ? 0 : static_cast<double>(best + 1);
}

}  // namespace warpgauge::standin
