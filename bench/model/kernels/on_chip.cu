// Shared memory, atomics and local memory.
#include "support.cuh"

template <bool Interleaved>
__device__ void reduce(const float* in, float* out) {
  __shared__ float sums[512];
  const int t = threadIdx.x;
  sums[t] = in[thread_x()];
  __syncthreads();
  for (int step = 1; step < 512; step *= 2) {
    if (Interleaved && 2 * step * t < 512) sums[2 * step * t] += sums[2 * step * t + step];
    if (!Interleaved && t < 256 / step) sums[t] += sums[t + 256 / step];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}
__global__ void reduce_interleaved(const float* in, float* out) { reduce<true>(in, out); }
__global__ void reduce_in_halves(const float* in, float* out) { reduce<false>(in, out); }

template <int Pitch>
__device__ void scan_rows(const double* in, double* out) {
  __shared__ double rows[128 * Pitch];
  for (int i = threadIdx.x; i < 128 * 16; i += 128) rows[i / 16 * Pitch + i % 16] = in[blockIdx.x * 2048 + i];
  __syncthreads();
  double sum = 0;
#pragma unroll 1
  for (int i = 0; i < 16; ++i) rows[threadIdx.x * Pitch + i] = sum += rows[threadIdx.x * Pitch + i];
  __syncthreads();
  for (int i = threadIdx.x; i < 128 * 16; i += 128) out[blockIdx.x * 2048 + i] = rows[i / 16 * Pitch + i % 16];
}
__global__ void scan_rows_unpadded(const double* in, double* out) { scan_rows<16>(in, out); }
__global__ void scan_rows_padded(const double* in, double* out) { scan_rows<17>(in, out); }

__global__ void multiply_in_registers(const float* a, const float* b, float* c, int n) {
  __shared__ float left[16][68], right[16][64];
  const int t = threadIdx.y * 16 + threadIdx.x, row = blockIdx.y * 64, column = blockIdx.x * 64;
  float sums[4][4] = {};
  for (int first = 0; first < n; first += 16) {
    for (int i = t; i < 1024; i += 256) {
      left[i % 16][i / 16] = a[(row + i / 16) * n + first + i % 16];
      right[i / 64][i % 64] = b[(first + i / 64) * n + column + i % 64];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 16; ++k) {
      for (int i = 0; i < 16; ++i)
        sums[i / 4][i % 4] += left[k][4 * threadIdx.y + i / 4] * right[k][4 * threadIdx.x + i % 4];
    }
    __syncthreads();
  }
  for (int i = 0; i < 16; ++i)
    c[(row + 4 * threadIdx.y + i / 4) * n + column + 4 * threadIdx.x + i % 4] = sums[i / 4][i % 4];
}

__global__ void dot_by_thread(const float* a, const float* b, float* total) {
  atomicAdd(total, a[thread_x()] * b[thread_x()]);
}

__global__ void dot_by_block(const float* a, const float* b, float* total) {
  __shared__ float sums[32];
  const float sum = warp_sum(a[thread_x()] * b[thread_x()]);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  const float all = warp_sum(sums[threadIdx.x]);
  if (threadIdx.x == 0) atomicAdd(total, all);
}

template <bool InRegister>
__device__ void total_in_shared(const float* in, float* out, int n) {
  __shared__ float total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  float own = 0;
  for (int i = thread_x(); i < n; i += grid_threads()) {
    if (InRegister) own += in[i];
    if (!InRegister) atomicAdd(&total, in[i]);
  }
  // NOLINTNEXTLINE(bugprone-assignment-in-if-condition)
  if (InRegister && (own = warp_sum(own), threadIdx.x % 32 == 0)) atomicAdd(&total, own);
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = total;
}
__global__ void total_by_shared_atomics(const float* in, float* out, int n) { total_in_shared<false>(in, out, n); }
__global__ void total_by_registers(const float* in, float* out, int n) { total_in_shared<true>(in, out, n); }

__global__ void count_degrees(const int* ends, int* degrees) { atomicAdd(&degrees[ends[thread_x()]], 1); }

template <int Unrolling>
__device__ void smooth(const float* in, float* out, int taps) {
  float window[20] = {}, sum = 0;
  for (int first = 0; first < 60; first += 20) {
#pragma unroll Unrolling
    for (int i = 0; i < 20; ++i) {
      const float next = in[(first + i) * grid_threads() + thread_x()];
      sum += next * window[Unrolling == 1 ? (first + i) % taps : i];
      window[Unrolling == 1 ? (first + i) % taps : i] = next;
    }
  }
  out[thread_x()] = sum;
}
__global__ void window_in_local_memory(const float* in, float* out, int taps) { smooth<1>(in, out, taps); }
__global__ void window_in_registers(const float* in, float* out, int taps) { smooth<20>(in, out, taps); }

__device__ inline void mix_state(const float* in, float* out, int rounds) {
  float state[48], sum = 0;
  for (int i = 0; i < 48; ++i) state[i] = in[thread_x() + 32 * i];
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    for (int i = 0; i < 48; ++i) state[i] = state[i] * state[(i + 7) % 48] + 0.1F;
  }
  for (const float value : state) sum += value;
  out[thread_x()] = sum;
}
__global__ void __launch_bounds__(256, 8) state_spilled(const float* in, float* out, int rounds) {
  mix_state(in, out, rounds);
}
__global__ void state_in_registers(const float* in, float* out, int rounds) { mix_state(in, out, rounds); }

int main() {
  float *a = uniform(16 * mega), *b = uniform(4 * mega), *c = zeros(4 * mega);
  double *in = uniform<double>(8 * mega), *out = zeros<double>(8 * mega);
  twice(reduce_interleaved, 8 * mega / 512, 512, a, c);
  twice(reduce_in_halves, 8 * mega / 512, 512, a, c);
  twice(scan_rows_unpadded, 4096, 128, in, out);
  twice(scan_rows_padded, 4096, 128, in, out);
  twice(multiply_in_registers, dim3(16, 16), dim3(16, 16), a, b, c, 1024);
  twice(dot_by_thread, 512, 1024, a, b, c);
  twice(dot_by_block, 512, 1024, a, b, c);
  twice(total_by_shared_atomics, 1024, 256, a, c, 4 * mega);
  twice(total_by_registers, 1024, 256, a, c, 4 * mega);
  twice(count_degrees, 4 * mega / 256, 256, uniform<int>(4 * mega, 0, 200000), zeros<int>(200001));
  twice(window_in_local_memory, 1024, 256, a, c, 20);
  twice(window_in_registers, 1024, 256, a, c, 20);
  twice(state_spilled, 1056, 256, a, c, 24);
  twice(state_in_registers, 1056, 256, a, c, 24);
  return finish();
}
