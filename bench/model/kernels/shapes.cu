// The same work under better and worse launch shapes.
#include "support.cuh"

__device__ inline void find_roots(const float* in, float* out, int n) {
  for (int i = thread_x(); i < n; i += grid_threads()) {
    float x = 1;
    for (int step = 0; step < 64; ++step) x -= 0.2F * (x * x * x - in[i]);
    out[i] = x;
  }
}
__global__ void roots_in_few_blocks(const float* in, float* out, int n) { find_roots(in, out, n); }
__global__ void roots_with_a_tail(const float* in, float* out, int n) { find_roots(in, out, n); }
__global__ void roots_in_partial_warps(const float* in, float* out, int n) { find_roots(in, out, n); }
__global__ void roots_in_many_blocks(const float* in, float* out, int n) { find_roots(in, out, n); }

__device__ inline void blend(const float* a, const float* b, float* out, int n) {
  for (int i = thread_x(); i < n; i += grid_threads()) out[i] = 0.3F * a[i] + 0.7F * b[i];
}
__global__ void blend_in_few_blocks(const float* a, const float* b, float* out, int n) { blend(a, b, out, n); }
__global__ void blend_in_single_warps(const float* a, const float* b, float* out, int n) { blend(a, b, out, n); }
__global__ void blend_in_many_blocks(const float* a, const float* b, float* out, int n) { blend(a, b, out, n); }

template <int Capacity>
__device__ void reverse_pieces(const float* in, float* out) {
  __shared__ float piece[Capacity];
  piece[threadIdx.x] = in[thread_x()];
  __syncthreads();
  out[thread_x()] = piece[blockDim.x - 1 - threadIdx.x];
}
__global__ void reverse_with_large_buffer(const float* in, float* out) { reverse_pieces<12000>(in, out); }
__global__ void reverse_with_small_buffer(const float* in, float* out) { reverse_pieces<192>(in, out); }

// The rare path's registers are set aside for every thread.
template <int Words>
__device__ void shift_or_mix(const float* in, float* out, int rounds) {
  float value = in[thread_x()];
  if (rounds > 0) {
    float state[Words];
    for (int i = 0; i < Words; ++i) state[i] = in[thread_x() + i];
#pragma unroll 1
    for (int round = 0; round < rounds; ++round) {
#pragma unroll
      for (int i = 0; i < Words; ++i) state[i] = state[i] * state[(i + 3) % Words] + value;
    }
    for (const float word : state) value += word;
  }
  out[thread_x()] = value + 1;
}
__global__ void shift_with_many_registers(const float* in, float* out, int rounds) {
  shift_or_mix<110>(in, out, rounds);
}
__global__ void shift_with_few_registers(const float* in, float* out, int rounds) { shift_or_mix<4>(in, out, rounds); }

__global__ void follow_links(const int* next, int* ends) {
  int at = thread_x();
  for (int hop = 0; hop < 200; ++hop) at = next[at];
  ends[thread_x()] = at;
}

__global__ void sum_triangle(const float* values, float* out) {
  float sum = 0;
  for (int j = 0; j < thread_x() / 64; ++j) sum += values[j] * sum + 1;
  out[thread_x()] = sum;
}

int main() {
  float *a = uniform(16 * mega), *b = uniform(8 * mega), *c = zeros(16 * mega);
  twice(roots_in_few_blocks, 24, 256, a, c, 3 * mega);
  twice(roots_with_a_tail, 140, 1024, a, c, 3 * mega);
  twice(roots_in_partial_warps, 3 * mega / 40 / 8, 40, a, c, 3 * mega);
  twice(roots_in_many_blocks, 3 * mega / 256, 256, a, c, 3 * mega);
  twice(blend_in_few_blocks, 64, 256, a, b, c, 8 * mega);
  twice(blend_in_single_warps, 8 * mega / 32, 32, a, b, c, 8 * mega);
  twice(blend_in_many_blocks, 8 * mega / 256, 256, a, b, c, 8 * mega);
  twice(reverse_with_large_buffer, 65536, 192, a, c);
  twice(reverse_with_small_buffer, 65536, 192, a, c);
  twice(shift_with_many_registers, 15 * mega / 256, 256, a, c, 0);
  twice(shift_with_few_registers, 15 * mega / 256, 256, a, c, 0);
  twice(follow_links, 32, 128, uniform<int>(mega, 0, mega - 1), zeros<int>(4096));
  twice(sum_triangle, 256, 256, a, c);
  return finish();
}
