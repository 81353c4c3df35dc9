// Kernels that do the same work as those behind published figures for other cards. Each run makes the launches that its
// arguments name, as triples: KERNEL SIZE SETTING. other_gpus.py reads their counts; nothing here is timed.
#include <cstdlib>
#include <string>

#include "../kernels/support.cuh"

constexpr int stream_elements = 32 * mega, values_a_thread = 128, block_threads = 256;

struct Arrays {
  double* out;
  const double *first, *second, *third;
};

__global__ void stream_init(Arrays arrays) {
  if (const int i = thread_x(); i < stream_elements) arrays.out[i] = 1.5;
}

__global__ void stream_read(Arrays arrays) {
  if (const int i = thread_x(); i < stream_elements && arrays.first[i] == -7) arrays.out[i] = 1;
}

__global__ void stream_triad(Arrays arrays) {
  if (const int i = thread_x(); i < stream_elements)
    arrays.out[i] = arrays.first[i] + arrays.second[i] * arrays.third[i];
}

__global__ void stream_5pt(Arrays arrays) {
  const int i = thread_x();
  if (i < 2 || i + 2 >= stream_elements) return;
  const double* at = arrays.first + i;
  arrays.out[i] = 0.1 * at[-2] + 0.2 * at[-1] - at[0] + 0.3 * at[1] + 0.4 * at[2];
}

__global__ void small_scale(Arrays arrays, int count) {
  if (const int i = thread_x(); i < count) arrays.out[i] = 3 * arrays.first[i];
}

// Two flops for each pair of floats, and two more in each step.
template <int steps>
__global__ void roofline_fma(const float* __restrict__ xs, const float* __restrict__ ys, float* out) {
  const int start = blockIdx.x * block_threads * values_a_thread + threadIdx.x;
  float total = 0;
#pragma unroll 4
  for (int k = 0; k < values_a_thread; ++k) {
    const float x = xs[start + k * block_threads], y = ys[start + k * block_threads];
    float value = x + y;
#pragma unroll
    for (int step = 0; step < steps; ++step) value = fmaf(value, x, y);
    total += value;
  }
  if (total == -7) *out = total;
}

__global__ void pointer_chase(void** start, int loads) {
  void** at = start;
#pragma unroll 16
  for (int i = 0; i < loads; ++i) at = static_cast<void**>(*at);
  if (at == nullptr) *start = nullptr;
}

double* untouched(size_t count) {
  double* data = nullptr;
  cudaMalloc(&data, count * sizeof(double));
  return data;
}

// One cycle through a power of two of sectors, in a scattered order.
void chase(size_t sectors, int loads) {
  constexpr size_t words = 4;
  double* data = untouched(sectors * words);
  std::vector<void*> links(sectors * words);
  for (size_t i = 0; i < sectors; ++i) links[i * words] = data + (i * 1664525 + 1013904223) % sectors * words;
  cudaMemcpy(data, static_cast<const void*>(links.data()), links.size() * sizeof(void*), cudaMemcpyHostToDevice);
  pointer_chase<<<1, 1>>>(reinterpret_cast<void**>(data), loads);
}

template <int... all_steps>
void roofline(const Arrays& arrays, int blocks, int steps) {
  const auto *xs = reinterpret_cast<const float*>(arrays.first), *ys = reinterpret_cast<const float*>(arrays.second);
  auto* out = reinterpret_cast<float*>(arrays.out);
  ((steps == all_steps ? roofline_fma<all_steps><<<blocks, block_threads>>>(xs, ys, out) : void()), ...);
}

// Shared memory that the kernel never uses sets how many blocks are resident.
void stream(void (*kernel)(Arrays), const Arrays& arrays, int threads, int shared_bytes) {
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
  kernel<<<(stream_elements + threads - 1) / threads, threads, shared_bytes>>>(arrays);
}

int main(int count, char** words) {
  const Arrays arrays{untouched(stream_elements), untouched(stream_elements), untouched(stream_elements),
                      untouched(stream_elements)};
  for (int i = 1; i + 2 < count; i += 3) {
    const std::string name = words[i];
    const int size = std::stoi(words[i + 1]), setting = std::stoi(words[i + 2]);
    if (name == "stream_init") stream(stream_init, arrays, size, setting);
    if (name == "stream_read") stream(stream_read, arrays, size, setting);
    if (name == "stream_triad") stream(stream_triad, arrays, size, setting);
    if (name == "stream_5pt") stream(stream_5pt, arrays, size, setting);
    if (name == "small_scale") small_scale<<<size / setting + 1, setting>>>(arrays, size);
    if (name == "roofline_fma") roofline<0, 8, 32, 64, 128, 256, 400>(arrays, size, setting);
    if (name == "pointer_chase") chase(size, setting);
  }
  return finish();
}
