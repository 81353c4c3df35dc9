// Kernels that mostly compute. None of the model's constants was chosen with their times in view.
#include "support.cuh"

__global__ void nearest_centre(const float* points, const float* centres, int* labels, int count) {
  float point[8], best = 1e30F;
  for (int d = 0; d < 8; ++d) point[d] = points[d * grid_threads() + thread_x()];
  for (int c = 0; c < count; ++c) {
    float distance = 0;
    for (int d = 0; d < 8; ++d) distance += (point[d] - centres[8 * c + d]) * (point[d] - centres[8 * c + d]);
    if (distance < best) best = distance, labels[thread_x()] = c;
  }
}

__global__ void scan_blocks(const int* in, int* out) {
  __shared__ int sums[2][256];
  int side = 0;
  sums[0][threadIdx.x] = in[thread_x()];
  for (int offset = 1; offset < 256; offset *= 2, side ^= 1) {
    __syncthreads();
    sums[side ^ 1][threadIdx.x] =
        sums[side][threadIdx.x] + (threadIdx.x >= offset ? sums[side][threadIdx.x - offset] : 0);
  }
  out[thread_x()] = sums[side][threadIdx.x];
}

__global__ void sort_blocks(const float* in, float* out) {
  __shared__ float keys[512];
  const int t = threadIdx.x;
  keys[t] = in[thread_x()];
  for (int size = 2; size <= 512; size *= 2) {
    for (int gap = size / 2; gap > 0; gap /= 2) {
      __syncthreads();
      if ((t & gap) != 0) continue;
      const float low = keys[t], high = keys[t + gap];
      if ((low > high) == ((t & size) == 0)) keys[t] = high, keys[t + gap] = low;
    }
  }
  __syncthreads();
  out[thread_x()] = keys[t];
}

__global__ void multiply_doubles(const double* a, const double* b, double* c, int n) {
  __shared__ double left[16][16], right[16][16];
  double sum = 0;
  for (int first = 0; first < n; first += 16) {
    left[threadIdx.y][threadIdx.x] = a[thread_y() * n + first + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * n + thread_x()];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += left[threadIdx.y][k] * right[k][threadIdx.x];
    __syncthreads();
  }
  c[thread_y() * n + thread_x()] = sum;
}

__global__ void throw_darts(int* hits) {
  unsigned long long state = thread_x() * 0x9E3779B97F4A7C15ULL + 1;
  int inside = 0;
  for (int dart = 0; dart < 128; ++dart) {
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    const float x = (state & 0xFFFFFF) / 16777216.0F, y = (state >> 40) / 16777216.0F;
    inside += x * x + y * y < 1;
  }
  hits[thread_x()] = inside;
}

__global__ void collatz(int* steps) {
  int count = 0;
  for (unsigned long long n = thread_x() + 1; n != 1; ++count) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
  steps[thread_x()] = count;
}

__global__ void gelu_layers(float* values) {
  float x = values[thread_x()];
  for (int layer = 0; layer < 12; ++layer) x = 0.3F + 0.5F * x * (1 + tanhf(0.79788F * (x + 0.044715F * x * x * x)));
  values[thread_x()] = x;
}

template <class Literal>
__device__ void sum_bumps(const float* in, float* out) {
  const float x = in[thread_x()];
  float sum = 0;
  for (int k = 0; k < 24; ++k) sum += exp(Literal(-0.5) * (x - k * 0.1F) * (x - k * 0.1F)) * Literal(0.3989);
  out[thread_x()] = sum;
}
__global__ void bumps_with_doubles(const float* in, float* out) { sum_bumps<double>(in, out); }
__global__ void bumps_with_floats(const float* in, float* out) { sum_bumps<float>(in, out); }

template <int Pitch>
__device__ void sum_products(const float* in, float* out) {
  __shared__ float tile[32][Pitch];
  for (int row = threadIdx.y; row < 32; row += 8)
    tile[row][threadIdx.x] = in[blockIdx.x * 1024 + 32 * row + threadIdx.x];
  __syncthreads();
  float sum = 0;
#pragma unroll 1
  for (int k = 0; k < 32; ++k) sum += tile[threadIdx.x][k] * tile[threadIdx.y][k];
  out[blockIdx.x * 256 + 32 * threadIdx.y + threadIdx.x] = sum;
}
__global__ void products_unpadded(const float* in, float* out) { sum_products<32>(in, out); }
__global__ void products_padded(const float* in, float* out) { sum_products<33>(in, out); }

__device__ inline void take_side(float* values, bool left) {
  float x = values[thread_x()];
  if (left) {
    for (int i = 0; i < 160; ++i) x = x * x * 0.5F + 0.2F;
  } else {
    for (int i = 0; i < 160; ++i) x = (1 - x) * x + 0.1F;
  }
  values[thread_x()] = x;
}
__global__ void sides_by_lane(float* values) { take_side(values, threadIdx.x % 2 == 0); }
__global__ void sides_by_warp(float* values) { take_side(values, threadIdx.x / 32 % 2 == 0); }

__global__ void insertion_median(const float* in, float* out, int count) {
  float sorted[15];
  for (int i = 0; i < count; ++i) {
    const float value = in[thread_x() + i];
    int at = i;
    for (; at > 0 && sorted[at - 1] > value; --at) sorted[at] = sorted[at - 1];
    sorted[at] = value;
  }
  out[thread_x()] = sorted[count / 2];
}

int main() {
  float *a = uniform(8 * mega), *b = uniform(4 * mega);
  int *in = uniform<int>(8 * mega, 0, 100), *out = zeros<int>(8 * mega);
  const double* matrix = uniform<double>(2 * 640 * 640);
  twice(nearest_centre, 2048, 256, a, b, out, 32);
  twice(scan_blocks, 8 * mega / 256, 256, in, out);
  twice(sort_blocks, 2048, 512, a, b);
  twice(multiply_doubles, dim3(40, 40), dim3(16, 16), matrix, matrix + 640 * 640, zeros<double>(640 * 640), 640);
  twice(throw_darts, 1500, 256, out);
  twice(collatz, 1600, 256, out);
  twice(gelu_layers, 4 * mega / 256, 256, a);
  twice(bumps_with_doubles, mega / 256, 256, a, b);
  twice(bumps_with_floats, mega / 256, 256, a, b);
  twice(products_unpadded, 4096, dim3(32, 8), a, b);
  twice(products_padded, 4096, dim3(32, 8), a, b);
  twice(sides_by_lane, 2 * mega / 256, 256, a);
  twice(sides_by_warp, 2 * mega / 256, 256, a);
  twice(insertion_median, 2048, 256, uniform(mega), b, 15);
  return finish();
}
