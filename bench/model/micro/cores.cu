// How a multiprocessor's instructions cost and wait, and how fast it replaces blocks of each size.
#include "timing.cuh"

constexpr int rounds = 256, unrolled = 16;

template <int Chains, class T, class Step>
__global__ void repeat(T* data, Step step) {
  T values[Chains];
  const T other = data[threadIdx.x];
  for (int chain = 0; chain < Chains; ++chain) values[chain] = data[threadIdx.x + chain + 1];
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < unrolled * Chains; ++i) values[i % Chains] = step(values[i % Chains], other);
  }
  for (int chain = 1; chain < Chains; ++chain) values[0] += values[chain];
  if (values[0] == T(12345)) *data = values[0];
}

template <class T, class Step>
void measure_pipe(const std::string& name, Step step) {
  T* data = zeros<T>(2048);
  const int blocks = 16 * multiprocessors();
  const double full = nanoseconds([&] { repeat<4><<<blocks, 256>>>(data, step); });
  report("pipe_" + name, 0, full / (16 * 8 * rounds * unrolled * 4), "ns a warp instruction");
  report("latency_" + name, 0, nanoseconds([&] { repeat<1><<<1, 32>>>(data, step); }, 8) / (rounds * unrolled), "ns");
}

__global__ void loop_alone(float* data, int count) {
  float value = *data;
#pragma unroll 1
  for (int i = 0; i < count; ++i) value = value * value + 1;
  *data = value;
}

__global__ void meet(int count) {
#pragma unroll 8
  for (int i = 0; i < count; ++i) __syncthreads();
}

__global__ void nothing() {}

void measure_dispatch() {
  const int blocks_each = 2000;
  check(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 200 << 10));
  for (const int threads : {32, 128, 256, 512, 1024}) {
    for (const int shared_kib : {0, 48, 200}) {
      const double time =
          nanoseconds([&] { nothing<<<blocks_each * multiprocessors(), threads, shared_kib << 10>>>(); });
      report("dispatch_shared_" + std::to_string(shared_kib), threads, time / blocks_each, "ns a block");
    }
  }
}

int main() {
  measure_pipe<float>("ffma", [] __device__(float x, float y) { return x * y + y; });
  measure_pipe<float>("fmax_and_fadd", [] __device__(float x, float y) { return fmaxf(x, y) + y; });
  measure_pipe<double>("dfma", [] __device__(double x, double y) { return x * y + y; });
  measure_pipe<unsigned>("shift", [] __device__(unsigned x, unsigned y) { return __funnelshift_l(x, y, x); });
  measure_pipe<unsigned>("imad", [] __device__(unsigned x, unsigned y) { return x * x + y; });
  measure_pipe<unsigned>("imad_high", [] __device__(unsigned x, unsigned y) { return __umulhi(x, y); });
  measure_pipe<float>("sine", [] __device__(float x, float) { return __sinf(x); });
  measure_pipe<float>("to_int", [] __device__(float x, float) { return __int_as_float(__float2int_rn(x)); });
  measure_pipe<float>("from_int", [] __device__(float x, float) { return __int2float_rn(__float_as_int(x)); });
  measure_pipe<float>("widen", [] __device__(float x, float) { return __int_as_float(__double2hiint(x)); });
  measure_pipe<float>("shuffle", [] __device__(float x, float) { return __shfl_xor_sync(~0U, x, 1); });
  measure_pipe<float>("divide", [] __device__(float x, float y) { return (y + 3) / (x + 1); });
  measure_pipe<float>("root", [] __device__(float x, float) { return sqrtf(x + 1); });
  measure_pipe<double>("divide_double", [] __device__(double x, double y) { return (y + 3) / (x + 1); });

  const int count = 20000;
  unsigned* data = zeros<unsigned>(32);
  report("latency_loop", 0, nanoseconds([&] { loop_alone<<<1, 32>>>(reinterpret_cast<float*>(data), count); }) / count,
         "ns");
  for (const int threads : {64, 256, 1024}) {
    report("pipe_barrier", threads,
           nanoseconds([&] { meet<<<2048 / threads * multiprocessors(), threads>>>(count); }) / count / 64,
           "ns a warp instruction");
  }
  measure_dispatch();
}
