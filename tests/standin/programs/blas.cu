#include <cublas_v2.h>

#include <cmath>

#include "scenario.cuh"

using Floats = std::vector<float>;

static cublasHandle_t new_handle() {
  cublasHandle_t handle = nullptr;
  OK(cublasCreate(&handle));
  return handle;
}

// Small whole numbers, whose products and sums every type holds exactly.
template <class Real>
static std::vector<Real> numbers(int count, int seed) {
  std::vector<Real> values;
  // NOLINTNEXTLINE(performance-inefficient-vector-operation)
  for (int index = 0; index < count; ++index) values.push_back(Real((index * 7 + index / 5 + seed) % 5 - 2));
  return values;
}

// The sizes pass the end of a tile in every dimension, and the matrices have padding.
template <class Real, class Gemm>
static void check_gemm(Gemm gemm) {
  constexpr int m = 261, n = 389, k = 259, leading = 400;
  const auto a = numbers<Real>(leading * leading, 0), b = numbers<Real>(leading * leading, 1),
             c = numbers<Real>(leading * n, 2);
  const Real alpha = 2, beta = -3;
  for (const auto on_a : {CUBLAS_OP_N, CUBLAS_OP_T}) {
    for (const auto on_b : {CUBLAS_OP_N, CUBLAS_OP_T}) {
      Real* result = to_device(c);
      OK(gemm(new_handle(), on_a, on_b, m, n, k, &alpha, to_device(a), leading, to_device(b), leading, &beta, result,
              leading));
      const auto got = to_host(result, c.size());
      for (int index = leading * n - 1; index >= 0; index -= 13) {
        const int row = index % leading, column = index / leading;
        Real sum = 0;
        for (int step = 0; step < k && row < m; ++step) {
          sum += a[on_a ? step + row * leading : row + step * leading] *
                 b[on_b ? column + step * leading : step + column * leading];
        }
        CHECK(got[index] == (row < m ? alpha * sum + beta * c[index] : c[index]));
      }
    }
  }
}

SCENARIO(gemm) {
  check_gemm<float>(cublasSgemm);
  check_gemm<double>(cublasDgemm);
}

SCENARIO(batches) {
  cublasHandle_t handle = new_handle();
  const float one = 1, zero = 0;
  const float *a = to_device(Floats{1, 2, 3, 4, 5, 6, 7, 8}), *b = to_device(Floats{1, 10});
  float* c = to_device(Floats(4, NAN));
  OK(cublasSgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 1, 2, &one, a, 2, 4, b, 2, 0, &zero, c, 2, 2, 2));
  CHECK(to_host(c, 4) == Floats{31, 42, 75, 86});
  OK(cublasSgemmBatched(handle, CUBLAS_OP_T, CUBLAS_OP_N, 2, 1, 2, &one, to_device<const float*>({a + 4, a}), 2,
                        to_device<const float*>({b, b}), 2, &zero, to_device<float*>({c, c + 2}), 2, 2));
  CHECK(to_host(c, 4) == Floats{65, 87, 21, 43});
  OK(cublasSgemv(handle, CUBLAS_OP_T, 2, 4, &one, a, 2, b, -1, &one, c, 1));
  CHECK(to_host(c, 4) == Floats{77, 121, 77, 121});
  OK(cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, 2, 2, &one, a, 2, &one, a + 4, 2, c, 2));
  OK(cublasSger(handle, 2, 2, &one, b, 1, a, 2, c, 2));
  CHECK(to_host(c, 4) == Floats{7, 19, 12, 42});
  CHECK(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 1, 2, &one, a, 1, b, 2, &zero, c, 2) ==
        CUBLAS_STATUS_INVALID_VALUE);
  OK(cudaGetLastError());
}

// Every 16-bit value times a factor, against the conversions in CUDA's headers.
template <class Narrow>
static void check_rounding(cudaDataType type) {
  constexpr int count = 1 << 16;
  std::vector<unsigned short> bits(count);
  for (int index = 0; index < count; ++index) bits[index] = index;
  const Narrow* all = reinterpret_cast<Narrow*>(to_device(bits));
  Narrow *factor = to_device<Narrow>({Narrow(1.5f)}), *out = to_device(std::vector<Narrow>(count));
  const float one = 1, zero = 0;
  OK(cublasGemmEx(new_handle(), CUBLAS_OP_N, CUBLAS_OP_N, count, 1, 1, &one, all, type, count, factor, type, 1, &zero,
                  out, type, count, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  const auto given = to_host(all, count), got = to_host(out, count);
  for (int index = 0; index < count; ++index) {
    const float expected = float(Narrow(float(given[index]) * 1.5f));
    CHECK(std::isnan(expected) ? std::isnan(float(got[index])) : float(got[index]) == expected);
  }
}

SCENARIO(narrow_types) {
  check_rounding<__half>(CUDA_R_16F);
  check_rounding<__nv_bfloat16>(CUDA_R_16BF);
  const int one = 1, zero = 0;
  signed char* bytes = to_device(std::vector<signed char>(2052, -127));
  int* sum = to_device(Ints(4));
  OK(cublasGemmEx(new_handle(), CUBLAS_OP_T, CUBLAS_OP_N, 1, 1, 2049, &one, bytes, CUDA_R_8I, 2052, bytes, CUDA_R_8I,
                  2052, &zero, sum, CUDA_R_32I, 4, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
  CHECK(to_host(sum) == Ints{2049 * 127 * 127});
}

SCENARIO(level1) {
  cublasHandle_t handle = new_handle();
  float *x = to_device(Floats{3, 9, -4}), *y = to_device(Floats(2));
  const float values[] = {1, 0, 2}, two = 2, zero = 0, one = 1;
  float result = 0;
  int index = 0;
  OK(cublasSetVector(2, sizeof(float), values, 2, y, 1));
  OK(cublasSnrm2(handle, 2, x, 2, &result));
  CHECK(result == 5);
  OK(cublasSasum(handle, 3, x, 1, &result));
  OK(cublasIsamax(handle, 3, x, 1, &index));
  CHECK(result == 16 && index == 2);
  OK(cublasIsamin(handle, 3, x, 1, &index));
  OK(cublasSdot(handle, 2, x, 2, y, 1, &result));
  CHECK(result == -5 && index == 1);
  OK(cublasSaxpy(handle, 2, &two, x, 1, y, 1));
  OK(cublasSswap(handle, 2, x, 1, y, 1));
  OK(cublasSrot(handle, 2, x, 1, y, 1, &zero, &one));
  OK(cublasScopy(handle, 1, y, 1, x + 2, 1));
  CHECK(to_host(x, 3) == Floats{3, 9, -7} && to_host(y, 2) == Floats{-7, -20});
}

// A factor on the device is read each time that the graph runs.
SCENARIO(device_factors) {
  cublasHandle_t handle = new_handle();
  float *x = to_device(Floats{1, 1}), *square = to_device(Floats{0});
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  OK(cudaStreamCreate(&stream));
  OK(cublasSetStream(handle, stream));
  OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  OK(cublasSdot(handle, 2, x, 1, x, 1, square));
  OK(cublasSscal(handle, 2, square, x, 1));
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiate(&executable, graph));
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaGraphLaunch(executable, stream));
  CHECK(to_host(x, 2) == Floats{16, 16});
}

SCENARIO(short_operand) {
  const float one = 1;
  OK(cublasSaxpy(new_handle(), 1000, &one, to_device(Floats(10)), 1, to_device(Floats(1000)), 1));
  CHECK(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
}
