#pragma once

// What the cuBLAS entry points share. Its enumerations are spelled out, so that building needs none of its headers.

#include "standin/blas/matrix.hpp"
#include "standin/device/work.hpp"

namespace warpgauge::standin {

enum class Status : int {
  success = 0,
  not_initialized = 1,
  allocation_failed = 3,
  invalid_value = 7,
  execution_failed = 13,
  not_supported = 15,
};
enum class Operation : int { plain, transposed, conjugated };
enum class PointerMode : int { host, device };
inline constexpr int tensor_math = 1, tf32_math = 3, math_mode_mask = 15;

struct Blas {
  cudaStream_t stream = nullptr;
  PointerMode pointer_mode = PointerMode::host;
  int math_mode = 0, atomics_mode = 0;
};
using BlasHandle = struct OpaqueBlas*;

Blas& blas_of(BlasHandle handle);
Status blas_call(const char* name, CallKind kind, Body body);

// A factor such as alpha. One on the host is read at the call, and one on the device when the work is done.
class Scalar {
 public:
  Scalar(double value) : value_(value) {}
  Scalar(const Blas& blas, const void* pointer, cudaDataType type);

  double get() const;
  bool known_to_be_zero() const { return on_device_.first == nullptr && value_ == 0; }

 private:
  double value_ = 0;
  Matrix on_device_;
};

// These describe the program's operands, at its own addresses. The matrix is `rows` by `columns` after the operation.
Matrix matrix_at(const void* pointer, cudaDataType type, Operation operation, int rows, int columns, int leading);
Matrix vector_at(const void* pointer, cudaDataType type, int count, int increment);

// The same operand in our memory. Throws OutOfBounds unless one allocation holds it.
Matrix located(Matrix operand, const char* name);

inline Precision precision_of(cudaDataType type) { return type == CUDA_R_64F ? Precision::fp64 : Precision::fp32; }

// Queues the current call's kernel.
void submit(const Blas& blas, double flops, Precision precision, double read_bytes, double written_bytes,
            std::function<void()> compute);

}  // namespace warpgauge::standin
