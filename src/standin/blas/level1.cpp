// The functions of vectors.

#include "standin/blas/library.hpp"
#include "standin/device/graph.hpp"

namespace warpgauge::standin {
namespace {

struct Vector {
  const void* pointer;
  cudaDataType type;
  int increment;

  Matrix first(int count) const { return vector_at(pointer, type, count, increment); }

  // Functions of a single vector take one with no positive increment to be empty.
  Matrix alone(int count) const { return first(increment > 0 ? count : 0); }
};

struct Factor {
  const void* pointer;
  cudaDataType type;
};

// y = alpha x + beta y
void update(const Blas& blas, Scalar alpha, const Matrix& x, double beta, const Matrix& y, double flops_each) {
  if (y.rows == 0) return;
  submit(blas, flops_each * static_cast<double>(y.rows), precision_of(y.type), x.bytes() + beta * y.bytes(), y.bytes(),
         [=] {
           const Matrix target = located(y, "y");
           combine(alpha.get(), located(x, "x"), beta, target, target);
         });
}

Status axpy(const char* name, BlasHandle handle, int count, Factor alpha, Vector x, Vector y) {
  return blas_call(name, CallKind::launch, [&] {
    update(blas_of(handle), {blas_of(handle), alpha.pointer, alpha.type}, x.first(count), 1, y.first(count), 2);
  });
}

Status scal(const char* name, BlasHandle handle, int count, Factor alpha, Vector x) {
  return blas_call(name, CallKind::launch, [&] {
    update(blas_of(handle), {blas_of(handle), alpha.pointer, alpha.type}, x.alone(count), 0, x.alone(count), 1);
  });
}

Status copy(const char* name, BlasHandle handle, int count, Vector x, Vector y) {
  return blas_call(name, CallKind::launch, [&] { update(blas_of(handle), 1.0, x.first(count), 0, y.first(count), 0); });
}

// With no angle, the vectors change places.
Status mix(const char* name, BlasHandle handle, int count, Vector x, Vector y,
           std::optional<std::pair<const void*, const void*>> angle) {
  return blas_call(name, CallKind::launch, [&] {
    const Blas& blas = blas_of(handle);
    const Matrix first = x.first(count), second = y.first(count);
    if (count <= 0) return;
    const Scalar cosine = angle ? Scalar(blas, angle->first, x.type) : 0.0,
                 sine = angle ? Scalar(blas, angle->second, x.type) : 0.0;
    submit(blas, angle ? 6.0 * count : 0, precision_of(x.type), 2 * first.bytes(), 2 * first.bytes(), [=] {
      const Matrix one = located(first, "x"), other = located(second, "y");
      angle ? rotate(one, other, cosine.get(), sine.get()) : exchange(one, other);
    });
  });
}

using Reduction = double (*)(const Matrix& x, const Matrix& y);

// The host waits for a result that it is to receive itself.
Status reduce(const char* name, BlasHandle handle, int count, Vector x, std::optional<Vector> y, Factor result,
              Reduction reduction) {
  return blas_call(name, CallKind::launch, [&] {
    const Blas& blas = blas_of(handle);
    const bool to_host = blas.pointer_mode == PointerMode::host;
    require(result.pointer != nullptr && !(to_host && is_device_address(address_of(result.pointer))));
    if (to_host) refuse_if_capturing(device().timeline.stream(blas.stream).frontier, cudaErrorStreamCaptureUnsupported);
    const Matrix first = y ? x.first(count) : x.alone(count), second = y ? y->first(count) : Matrix{};
    const Matrix answer = vector_at(result.pointer, result.type, 1, 1);
    submit(blas, 2 * static_cast<double>(first.rows), precision_of(x.type), first.bytes() + second.bytes(),
           answer.bytes(), [=] {
             (to_host ? answer : located(answer, "the result"))
                 .set(0, 0, reduction(located(first, "x"), located(second, "y")));
           });
    if (to_host) synchronize(blas.stream);
  });
}

double nrm2(const Matrix& x, const Matrix& /*y*/) { return norm(x); }
double asum(const Matrix& x, const Matrix& /*y*/) { return sum_of_magnitudes(x); }
double amax(const Matrix& x, const Matrix& /*y*/) { return index_of_extreme(x, true); }
double amin(const Matrix& x, const Matrix& /*y*/) { return index_of_extreme(x, false); }

}  // namespace

using In = const void*;

#define REDUCTION(name, type, result_type, reduction)                                                        \
  CUDA_API Status name(BlasHandle handle, int count, In x, int step, void* result) {                         \
    return reduce(__func__, handle, count, {x, type, step}, std::nullopt, {result, result_type}, reduction); \
  }

#define LEVEL1(letter, small_letter, type)                                                                          \
  CUDA_API Status cublas##letter##axpy_v2(BlasHandle handle, int count, In alpha, In x, int x_step, void* y,        \
                                          int y_step) {                                                             \
    return axpy(__func__, handle, count, {alpha, type}, {x, type, x_step}, {y, type, y_step});                      \
  }                                                                                                                 \
  CUDA_API Status cublas##letter##scal_v2(BlasHandle handle, int count, In alpha, void* x, int step) {              \
    return scal(__func__, handle, count, {alpha, type}, {x, type, step});                                           \
  }                                                                                                                 \
  CUDA_API Status cublas##letter##copy_v2(BlasHandle handle, int count, In x, int x_step, void* y, int y_step) {    \
    return copy(__func__, handle, count, {x, type, x_step}, {y, type, y_step});                                     \
  }                                                                                                                 \
  CUDA_API Status cublas##letter##swap_v2(BlasHandle handle, int count, void* x, int x_step, void* y, int y_step) { \
    return mix(__func__, handle, count, {x, type, x_step}, {y, type, y_step}, std::nullopt);                        \
  }                                                                                                                 \
  CUDA_API Status cublas##letter##rot_v2(BlasHandle handle, int count, void* x, int x_step, void* y, int y_step,    \
                                         In cosine, In sine) {                                                      \
    return mix(__func__, handle, count, {x, type, x_step}, {y, type, y_step}, {{cosine, sine}});                    \
  }                                                                                                                 \
  CUDA_API Status cublas##letter##dot_v2(BlasHandle handle, int count, In x, int x_step, In y, int y_step,          \
                                         void* result) {                                                            \
    return reduce(__func__, handle, count, {x, type, x_step}, {{y, type, y_step}}, {result, type}, dot);            \
  }                                                                                                                 \
  REDUCTION(cublas##letter##nrm2_v2, type, type, nrm2)                                                              \
  REDUCTION(cublas##letter##asum_v2, type, type, asum)                                                              \
  REDUCTION(cublasI##small_letter##amax_v2, type, CUDA_R_32I, amax)                                                 \
  REDUCTION(cublasI##small_letter##amin_v2, type, CUDA_R_32I, amin)
LEVEL1(S, s, CUDA_R_32F)
LEVEL1(D, d, CUDA_R_64F)

CUDA_API Status cublasAxpyEx(BlasHandle handle, int count, In alpha, cudaDataType alpha_type, In x, cudaDataType x_type,
                             int x_step, void* y, cudaDataType y_type, int y_step, cudaDataType /*execution*/) {
  return axpy(__func__, handle, count, {alpha, alpha_type}, {x, x_type, x_step}, {y, y_type, y_step});
}

CUDA_API Status cublasScalEx(BlasHandle handle, int count, In alpha, cudaDataType alpha_type, void* x,
                             cudaDataType type, int step, cudaDataType /*execution*/) {
  return scal(__func__, handle, count, {alpha, alpha_type}, {x, type, step});
}

CUDA_API Status cublasDotEx(BlasHandle handle, int count, In x, cudaDataType x_type, int x_step, In y,
                            cudaDataType y_type, int y_step, void* result, cudaDataType result_type,
                            cudaDataType /*execution*/) {
  return reduce(__func__, handle, count, {x, x_type, x_step}, {{y, y_type, y_step}}, {result, result_type}, dot);
}

CUDA_API Status cublasNrm2Ex(BlasHandle handle, int count, In x, cudaDataType type, int step, void* result,
                             cudaDataType result_type, cudaDataType /*execution*/) {
  return reduce(__func__, handle, count, {x, type, step}, std::nullopt, {result, result_type}, nrm2);
}

}  // namespace warpgauge::standin
