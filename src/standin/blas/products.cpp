// gemm in all its forms, and gemv, ger and geam.

#include "standin/blas/library.hpp"

namespace warpgauge::standin {
namespace {

// cublasComputeType_t. Older code passes a cudaDataType, which cuBLAS's own header translates.
enum class Compute : int {
  fp16 = 64,
  fp16_pedantic,
  fp32 = 68,
  fp32_pedantic,
  fp64,
  fp64_pedantic,
  int32,
  int32_pedantic,
  fast_fp16,
  fast_bf16,
  fast_tf32,
};

// One operand of a batch: matrices a stride apart, or at the addresses in an array on the device.
struct Operand {
  const void* pointer;
  cudaDataType type;
  int leading;
  long long stride = 0;
  bool listed = false;
};

struct Batch {
  Matrix shape;
  long long stride = 0;
  bool listed = false;

  Matrix member(int index, const char* name) const {
    Matrix matrix = shape;
    if (listed) {
      const Matrix entry = vector_at(shape.first + index * sizeof(void*), CUDA_R_64F, 1, 1);
      matrix.first = *reinterpret_cast<std::byte**>(located(entry, "an array of pointers").first);
    } else {
      matrix.first += index * stride * static_cast<long long>(size_of(shape.type));
    }
    return located(matrix, name);
  }

  double bytes(int count) const { return shape.bytes() * (listed || stride != 0 ? count : 1); }
};

Batch batch_of(const Operand& operand, Operation operation, int rows, int columns) {
  return {matrix_at(operand.pointer, operand.type, operation, rows, columns, operand.leading), operand.stride,
          operand.listed};
}

void submit_products(const Blas& blas, Precision precision, Scalar alpha, Batch a, Batch b, Scalar beta, Batch c,
                     int count) {
  require(count >= 0);
  if (c.shape.bytes() == 0 || count == 0) return;
  const double flops =
      2.0 * count * static_cast<double>(c.shape.rows * c.shape.columns) * static_cast<double>(a.shape.columns);
  const double read = a.bytes(count) + b.bytes(count) + (beta.known_to_be_zero() ? 0 : c.bytes(count));
  submit(blas, flops, precision, read, c.bytes(count), [=] {
    const double factor = alpha.get();
    for (int index = 0; index < count; ++index) {
      const Matrix result = c.member(index, "the result");
      if (factor == 0) {
        combine(0, result, beta.get(), result, result);
      } else {
        multiply(factor, a.member(index, "the first operand"), b.member(index, "the second operand"), beta.get(),
                 result);
      }
    }
  });
}

cudaDataType scalar_type(Compute compute) {
  switch (compute) {
    case Compute::fp16:
    case Compute::fp16_pedantic: return CUDA_R_16F;
    case Compute::fp64:
    case Compute::fp64_pedantic: return CUDA_R_64F;
    case Compute::int32:
    case Compute::int32_pedantic: return CUDA_R_32I;
    default: return CUDA_R_32F;
  }
}

bool is_supported(cudaDataType input, cudaDataType scalar, cudaDataType output) {
  if (scalar == CUDA_R_32I) return input == CUDA_R_8I && output == CUDA_R_32I;
  if (scalar != CUDA_R_32F) return input == scalar && output == scalar;
  return size_of(input) == 2 ? output == input || output == scalar
                             : (input == scalar || input == CUDA_R_8I) && output == scalar;
}

// This decides only the time: the arithmetic is never less precise than single.
Precision speed_class(const Blas& blas, Compute compute, cudaDataType input) {
  const int mode = blas.math_mode & math_mode_mask;
  if (input == CUDA_R_64F) return Precision::fp64;
  if (input != CUDA_R_32F || compute == Compute::fast_fp16 || compute == Compute::fast_bf16) return Precision::fp16;
  return compute == Compute::fast_tf32 || mode == tf32_math || mode == tensor_math ? Precision::tf32 : Precision::fp32;
}

struct Sizes {
  Operation on_a, on_b;
  int m, n, k, count = 1;
};

Status gemm(const char* name, BlasHandle handle, const Sizes& sizes, const void* alpha, const Operand& a,
            const Operand& b, const void* beta, const Operand& c, Compute compute) {
  return blas_call(name, CallKind::launch, [&] {
    const Blas& blas = blas_of(handle);
    const auto [on_a, on_b, m, n, k, count] = sizes;
    const Batch first = batch_of(a, on_a, m, k), second = batch_of(b, on_b, k, n),
                result = batch_of(c, Operation::plain, m, n);
    const cudaDataType scalar = scalar_type(compute);
    require(a.type == b.type && is_supported(a.type, scalar, c.type), cudaErrorNotSupported);
    submit_products(blas, speed_class(blas, compute, a.type), {blas, alpha, scalar}, first, second,
                    {blas, beta, scalar}, result, count);
  });
}

// The vectors' `leading` is their increment.
Status gemv(const char* name, BlasHandle handle, Operation operation, int m, int n, const void* alpha, const Operand& a,
            const Operand& x, const void* beta, const Operand& y, int count) {
  return blas_call(name, CallKind::launch, [&] {
    const Blas& blas = blas_of(handle);
    require(x.leading != 0 && y.leading != 0);
    if (operation != Operation::plain) std::swap(m, n);
    const Batch matrices = batch_of(a, operation, m, n);
    if (n == 0) return;
    submit_products(blas, precision_of(a.type), {blas, alpha, a.type}, matrices,
                    {vector_at(x.pointer, x.type, n, x.leading), x.stride}, {blas, beta, a.type},
                    {vector_at(y.pointer, y.type, m, y.leading), y.stride}, count);
  });
}

Status ger(const char* name, BlasHandle handle, int m, int n, const void* alpha, const Operand& x, const Operand& y,
           const Operand& a) {
  return blas_call(name, CallKind::launch, [&] {
    const Blas& blas = blas_of(handle);
    require(x.leading != 0 && y.leading != 0);
    submit_products(blas, precision_of(a.type), {blas, alpha, a.type}, {vector_at(x.pointer, x.type, m, x.leading)},
                    {vector_at(y.pointer, y.type, n, y.leading).transposed()}, 1.0, batch_of(a, Operation::plain, m, n),
                    1);
  });
}

Status geam(const char* name, BlasHandle handle, const Sizes& sizes, const void* alpha, const Operand& a,
            const void* beta, const Operand& b, const Operand& c) {
  return blas_call(name, CallKind::launch, [&] {
    const Blas& blas = blas_of(handle);
    const Scalar of_a(blas, alpha, c.type), of_b(blas, beta, c.type);
    const Matrix first = batch_of(a, sizes.on_a, sizes.m, sizes.n).shape,
                 second = batch_of(b, sizes.on_b, sizes.m, sizes.n).shape;
    const Matrix sum = batch_of(c, Operation::plain, sizes.m, sizes.n).shape;
    const double read = (of_a.known_to_be_zero() ? 0 : first.bytes()) + (of_b.known_to_be_zero() ? 0 : second.bytes());
    submit(blas, 3.0 * sizes.m * sizes.n, precision_of(c.type), read, sum.bytes(), [=] {
      combine(of_a.get(), of_a.get() == 0 ? first : located(first, "the first operand"), of_b.get(),
              of_b.get() == 0 ? second : located(second, "the second operand"), located(sum, "the result"));
    });
  });
}

}  // namespace

using In = const void*;
using Stride = long long;

#define GEMM_HEAD BlasHandle handle, Operation on_a, Operation on_b, int m, int n, int k, In alpha

#define GEMMS(letter, suffix, type, compute)                                                                          \
  CUDA_API Status cublas##letter##gemm##suffix(GEMM_HEAD, In a, int lda, In b, int ldb, In beta, void* c, int ldc) {  \
    return gemm(__func__, handle, {on_a, on_b, m, n, k}, alpha, {a, type, lda}, {b, type, ldb}, beta, {c, type, ldc}, \
                compute);                                                                                             \
  }                                                                                                                   \
  CUDA_API Status cublas##letter##gemmBatched(GEMM_HEAD, In a, int lda, In b, int ldb, In beta, In c, int ldc,        \
                                              int count) {                                                            \
    return gemm(__func__, handle, {on_a, on_b, m, n, k, count}, alpha, {a, type, lda, 0, true},                       \
                {b, type, ldb, 0, true}, beta, {c, type, ldc, 0, true}, compute);                                     \
  }                                                                                                                   \
  CUDA_API Status cublas##letter##gemmStridedBatched(GEMM_HEAD, In a, int lda, Stride a_stride, In b, int ldb,        \
                                                     Stride b_stride, In beta, void* c, int ldc, Stride c_stride,     \
                                                     int count) {                                                     \
    return gemm(__func__, handle, {on_a, on_b, m, n, k, count}, alpha, {a, type, lda, a_stride},                      \
                {b, type, ldb, b_stride}, beta, {c, type, ldc, c_stride}, compute);                                   \
  }
GEMMS(S, _v2, CUDA_R_32F, Compute::fp32)
GEMMS(D, _v2, CUDA_R_64F, Compute::fp64)
GEMMS(H, , CUDA_R_16F, Compute::fp16)

CUDA_API Status cublasSgemmEx(GEMM_HEAD, In a, cudaDataType a_type, int lda, In b, cudaDataType b_type, int ldb,
                              In beta, void* c, cudaDataType c_type, int ldc) {
  return gemm(__func__, handle, {on_a, on_b, m, n, k}, alpha, {a, a_type, lda}, {b, b_type, ldb}, beta,
              {c, c_type, ldc}, Compute::fp32);
}

CUDA_API Status cublasGemmEx(GEMM_HEAD, In a, cudaDataType a_type, int lda, In b, cudaDataType b_type, int ldb, In beta,
                             void* c, cudaDataType c_type, int ldc, Compute compute, int /*algorithm*/) {
  return gemm(__func__, handle, {on_a, on_b, m, n, k}, alpha, {a, a_type, lda}, {b, b_type, ldb}, beta,
              {c, c_type, ldc}, compute);
}

CUDA_API Status cublasGemmBatchedEx(GEMM_HEAD, In a, cudaDataType a_type, int lda, In b, cudaDataType b_type, int ldb,
                                    In beta, In c, cudaDataType c_type, int ldc, int count, Compute compute,
                                    int /*algorithm*/) {
  return gemm(__func__, handle, {on_a, on_b, m, n, k, count}, alpha, {a, a_type, lda, 0, true},
              {b, b_type, ldb, 0, true}, beta, {c, c_type, ldc, 0, true}, compute);
}

CUDA_API Status cublasGemmStridedBatchedEx(GEMM_HEAD, In a, cudaDataType a_type, int lda, Stride a_stride, In b,
                                           cudaDataType b_type, int ldb, Stride b_stride, In beta, void* c,
                                           cudaDataType c_type, int ldc, Stride c_stride, int count, Compute compute,
                                           int /*algorithm*/) {
  return gemm(__func__, handle, {on_a, on_b, m, n, k, count}, alpha, {a, a_type, lda, a_stride},
              {b, b_type, ldb, b_stride}, beta, {c, c_type, ldc, c_stride}, compute);
}

#define OTHER_PRODUCTS(letter, type)                                                                                  \
  CUDA_API Status cublas##letter##gemv_v2(BlasHandle handle, Operation on_a, int m, int n, In alpha, In a, int lda,   \
                                          In x, int x_step, In beta, void* y, int y_step) {                           \
    return gemv(__func__, handle, on_a, m, n, alpha, {a, type, lda}, {x, type, x_step}, beta, {y, type, y_step}, 1);  \
  }                                                                                                                   \
  CUDA_API Status cublas##letter##gemvStridedBatched(BlasHandle handle, Operation on_a, int m, int n, In alpha, In a, \
                                                     int lda, Stride a_stride, In x, int x_step, Stride x_stride,     \
                                                     In beta, void* y, int y_step, Stride y_stride, int count) {      \
    return gemv(__func__, handle, on_a, m, n, alpha, {a, type, lda, a_stride}, {x, type, x_step, x_stride}, beta,     \
                {y, type, y_step, y_stride}, count);                                                                  \
  }                                                                                                                   \
  CUDA_API Status cublas##letter##ger_v2(BlasHandle handle, int m, int n, In alpha, In x, int x_step, In y,           \
                                         int y_step, void* a, int lda) {                                              \
    return ger(__func__, handle, m, n, alpha, {x, type, x_step}, {y, type, y_step}, {a, type, lda});                  \
  }                                                                                                                   \
  CUDA_API Status cublas##letter##geam(BlasHandle handle, Operation on_a, Operation on_b, int m, int n, In alpha,     \
                                       In a, int lda, In beta, In b, int ldb, void* c, int ldc) {                     \
    return geam(__func__, handle, {on_a, on_b, m, n}, alpha, {a, type, lda}, beta, {b, type, ldb}, {c, type, ldc});   \
  }
OTHER_PRODUCTS(S, CUDA_R_32F)
OTHER_PRODUCTS(D, CUDA_R_64F)

}  // namespace warpgauge::standin
