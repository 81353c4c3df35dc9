// Kernels that mostly move data. None of the model's constants was chosen with their times in view.
#include "support.cuh"

__global__ void softmax_rows(const float* in, float* out, int columns) {
  const int first = thread_x() / 32 * columns, lane = threadIdx.x % 32;
  float sum = 0;
  for (int c = lane; c < columns; c += 32) sum += expf(in[first + c]);
  sum = warp_sum(sum);
  for (int c = lane; c < columns; c += 32) out[first + c] = expf(in[first + c]) / sum;
}

__global__ void matrix_times_vector(const float* matrix, const float* x, float* y, int columns) {
  float sum = 0;
  for (int c = threadIdx.x % 32; c < columns; c += 32) sum += matrix[thread_x() / 32 * columns + c] * x[c];
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) y[thread_x() / 32] = sum;
}

__global__ void jacobi(const double* in, double* out, int n) {
  const int x = thread_x(), y = thread_y(), at = y * n + x;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1) out[at] = 0.25 * (in[at - 1] + in[at + 1] + in[at - n] + in[at + n]);
}

__constant__ float taps[49];

__global__ void convolve(const float* in, float* out, int n) {
  const int x = thread_x(), y = thread_y();
  if (x >= n - 6 || y >= n - 6) return;
  float sum = 0;
  for (int dy = 0; dy < 7; ++dy) {
    for (int dx = 0; dx < 7; ++dx) sum += taps[7 * dy + dx] * in[(y + dy) * n + x + dx];
  }
  out[y * n + x] = sum;
}

__global__ void pool_maxima(const float* in, float* out, int n) {
  const float* corner = in + 2 * thread_y() * n + 2 * thread_x();
  out[thread_y() * n / 2 + thread_x()] = fmaxf(fmaxf(corner[0], corner[1]), fmaxf(corner[n], corner[n + 1]));
}

__global__ void look_up_embeddings(const float* table, const int* rows, float* out) {
  out[thread_x()] = table[rows[blockIdx.x] * blockDim.x + threadIdx.x];
}

__global__ void search_sorted(const int* sorted, const int* keys, int* places, int n) {
  const int key = keys[thread_x()];
  int low = 0;
  for (int high = n; low < high;) {
    const int middle = (low + high) / 2;
    if (sorted[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  places[thread_x()] = low;
}

__global__ void keep_large(const float* in, float* out, int* count) {
  if (const float value = in[thread_x()]; value > 0.9F) out[atomicAdd(count, 1)] = value;
}

__global__ void adam_step(float* weights, float* mean, float* square, const float* gradient) {
  const int i = thread_x();
  const float g = gradient[i], m = mean[i] = 0.9F * mean[i] + 0.1F * g,
              v = square[i] = 0.99F * square[i] + 0.01F * g * g;
  weights[i] -= 1e-3F * m / (sqrtf(v) + 1e-8F);
}

__global__ void game_of_life(const unsigned char* in, unsigned char* out, int n) {
  const int x = thread_x(), y = thread_y();
  int alive = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) alive += in[((y + dy) & (n - 1)) * n + ((x + dx) & (n - 1))];
  }
  out[y * n + x] = alive == 3 || (alive == 4 && in[y * n + x] != 0);
}

__global__ void scale_own_chunks(const float* in, float* out, int each) {
  for (int i = thread_x() * each; i < (thread_x() + 1) * each; ++i) out[i] = 3 * in[i];
}

__global__ void scale_in_step(const float* in, float* out, int each) {
  for (int i = 0; i < each; ++i) out[i * grid_threads() + thread_x()] = 3 * in[i * grid_threads() + thread_x()];
}

__global__ void tally_in_global(const int* values, int* bins) { atomicAdd(&bins[values[thread_x()] % 20], 1); }

__global__ void tally_in_shared(const int* values, int* bins, int n) {
  __shared__ int own[20];
  if (threadIdx.x < 20) own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = thread_x(); i < n; i += grid_threads()) atomicAdd(&own[values[i] % 20], 1);
  __syncthreads();
  if (threadIdx.x < 20) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

int main() {
  float *a = uniform(24 * mega), *b = uniform(12 * mega), *c = zeros(16 * mega);
  int *keys = uniform<int>(4 * mega, 0, 180000), *places = zeros<int>(mega);
  twice(softmax_rows, 2048, 256, a, c, 768);
  twice(matrix_times_vector, 1024, 256, a, b, c, 3000);
  twice(jacobi, dim3(160, 160), dim3(16, 16), uniform<double>(2560 * 2560), zeros<double>(2560 * 2560), 2560);
  twice(convolve, dim3(64, 256), dim3(32, 8), a, c, 2048);
  twice(pool_maxima, dim3(64, 256), dim3(32, 8), a, c, 4096);
  twice(look_up_embeddings, 65536, 128, a, keys, c);
  twice(search_sorted, mega / 256, 256, generate<int>(180000, [](size_t i) { return i; }), keys, places, 180000);
  twice(keep_large, 4 * mega / 256, 256, a, c, zeros<int>(1));
  twice(adam_step, 6 * mega / 256, 256, c, b, b + 6 * mega, a);
  twice(game_of_life, dim3(128, 512), dim3(32, 8), uniform<unsigned char>(16 * mega, 0, 1.5),
        zeros<unsigned char>(16 * mega), 4096);
  twice(scale_own_chunks, 2048, 256, a, c, 16);
  twice(scale_in_step, 2048, 256, a, c, 16);
  twice(tally_in_global, 4 * mega / 256, 256, keys, places);
  twice(tally_in_shared, 1024, 256, keys, places, 4 * mega);
  return finish();
}
