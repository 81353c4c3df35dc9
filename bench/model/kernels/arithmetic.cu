// Kernels that compute much and move little.
#include "support.cuh"

__global__ void attract(const float4* bodies, float* force, int n) {
  __shared__ float4 tile[128];
  const float4 own = bodies[thread_x()];
  float fx = 0, fy = 0, fz = 0;
  for (int first = 0; first < n; first += 128) {
    tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
    for (const float4& other : tile) {
      const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
      const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 1e-3F), pull = other.w * inverse * inverse * inverse;
      fx += dx * pull, fy += dy * pull, fz += dz * pull;
    }
    __syncthreads();
  }
  force[thread_x()] = fx + fy + fz;
}

__global__ void mandelbrot(int* counts, int n) {
  const float cx = 3.0F * thread_x() / n - 2, cy = 3.0F * thread_y() / n - 1.5F;
  float x = 0, y = 0;
  int count = 0;
  for (; count < 256 && x * x + y * y < 4; ++count) {
    const float next = x * x - y * y + cx;
    y = 2 * x * y + cy, x = next;
  }
  counts[thread_y() * n + thread_x()] = count;
}

__global__ void hash_rounds(unsigned* out) {
  unsigned a = thread_x(), b = 0x9E3779B9U;
  for (int round = 0; round < 64; ++round) {
    a += b, b = (b << 13 | b >> 19) ^ a;
    a ^= a >> 7, b += round;
  }
  out[thread_x()] = a ^ b;
}

__global__ void swing_in_double(double* angles) {
  double angle = angles[thread_x()], speed = 0;
  for (int step = 0; step < 32; ++step) speed -= 0.01 * sin(angle), angle += 0.01 * speed;
  angles[thread_x()] = angle;
}

template <class Literal>
__device__ void relax(float* values) {
  float x = values[thread_x()];
  for (int step = 0; step < 48; ++step) x = Literal(0.9) * x + Literal(0.1) * (Literal(1.3) - x * x);
  values[thread_x()] = x;
}
__global__ void relax_with_doubles(float* values) { relax<double>(values); }
__global__ void relax_with_floats(float* values) { relax<float>(values); }

template <class Cube>
__device__ void sum_cubes(const float* in, float* out, Cube cube) {
  const float x = in[thread_x()];
  float sum = 0;
  for (int k = 0; k < 16; ++k) sum += cube(x + 0.1F * k);
  out[thread_x()] = sum;
}
__global__ void cubes_by_pow(const float* in, float* out) {
  sum_cubes(in, out, [](float x) { return powf(x, 3.0F); });
}
__global__ void cubes_by_product(const float* in, float* out) {
  sum_cubes(in, out, [](float x) { return x * x * x; });
}

__device__ inline void sum_digits(const unsigned* in, unsigned* out, unsigned base) {
  unsigned value = in[thread_x()], sum = 0;
  for (int digit = 0; digit < 24; ++digit) sum += value % (base + digit), value = value * 5 + 1;
  out[thread_x()] = sum;
}
__global__ void remainders_by_variable(const unsigned* in, unsigned* out, unsigned base) { sum_digits(in, out, base); }
__global__ void remainders_by_constant(const unsigned* in, unsigned* out) { sum_digits(in, out, 10); }

__device__ inline void sum_waves(const float* in, float* out, float frequency) {
  const float t = in[thread_x()];
  float sum = 0;
  for (int k = 1; k <= 8; ++k) sum += sinf(frequency * k * t);
  out[thread_x()] = sum;
}
__global__ void waves_of_large_angles(const float* in, float* out) { sum_waves(in, out, 3e6F); }
__global__ void waves_of_small_angles(const float* in, float* out) { sum_waves(in, out, 3); }

__device__ inline void iterate(const int* counts, float* values) {
  float x = values[thread_x()];
  for (int step = counts[thread_x()]; step > 0; --step) x = 3.7F * x * (1 - x);
  values[thread_x()] = x;
}
__global__ void iterate_mixed(const int* counts, float* values) { iterate(counts, values); }
__global__ void iterate_grouped(const int* counts, float* values) { iterate(counts, values); }

int main() {
  float *a = uniform(4 * mega), *b = uniform(4 * mega);
  unsigned* words = uniform<unsigned>(4 * mega, 0, 1e9);
  twice(attract, 512, 128, reinterpret_cast<float4*>(a), b, 1024);
  twice(mandelbrot, dim3(96, 96), dim3(16, 16), zeros<int>(1536 * 1536), 1536);
  twice(hash_rounds, 2 * mega / 256, 256, words);
  twice(swing_in_double, 2048, 256, uniform<double>(mega));
  twice(relax_with_doubles, 2 * mega / 256, 256, a);
  twice(relax_with_floats, 2 * mega / 256, 256, a);
  twice(cubes_by_pow, 2 * mega / 256, 256, a, b);
  twice(cubes_by_product, 2 * mega / 256, 256, a, b);
  twice(remainders_by_variable, 2 * mega / 256, 256, words, words + 2 * mega, 10U);
  twice(remainders_by_constant, 2 * mega / 256, 256, words, words + 2 * mega);
  twice(waves_of_large_angles, mega / 256, 256, a, b);
  twice(waves_of_small_angles, mega / 256, 256, a, b);
  twice(iterate_mixed, mega / 256, 256, generate<int>(mega, [](size_t i) { return i % 8 == 0 ? 800 : 40; }), a);
  twice(iterate_grouped, mega / 256, 256, generate<int>(mega, [](size_t i) { return i / 256 % 8 == 0 ? 800 : 40; }), a);
  return finish();
}
