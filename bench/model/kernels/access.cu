// Patterns of access to global memory.
#include "support.cuh"

__global__ void scale_vectors(const float4* in, float4* out) {
  const float4 v = in[thread_x()];
  out[thread_x()] = {2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w};
}

__global__ void axpy_in_place(float* y, const float* x, int n) {
  for (int i = thread_x(); i < n; i += grid_threads()) y[i] += 0.5F * x[i];
}

__global__ void fill_ramp(float* out) { out[thread_x()] = thread_x(); }

struct Particle {
  float position[3], velocity[3], mass, charge;
};

__global__ void drift_structs(Particle* particles) {
  Particle& particle = particles[thread_x()];
  particle.position[0] += 0.1F * particle.velocity[0];
}

__global__ void drift_arrays(float* position, const float* velocity) {
  position[thread_x()] += 0.1F * velocity[thread_x()];
}

__global__ void pack_triples(const float* x, const float* y, const float* z, float* out) {
  const int i = thread_x();
  const float a = x[i], b = y[i], c = z[i];
  out[3 * i] = a, out[3 * i + 1] = b, out[3 * i + 2] = c;
}

__global__ void row_sums_by_thread(const float* matrix, float* sums, int columns) {
  float sum = 0;
  for (int c = 0; c < columns; ++c) sum += matrix[thread_x() * columns + c];
  sums[thread_x()] = sum;
}

__global__ void column_sums_by_thread(const float* matrix, float* sums, int rows) {
  float sum = 0;
  for (int r = 0; r < rows; ++r) sum += matrix[r * grid_threads() + thread_x()];
  sums[thread_x()] = sum;
}

__global__ void add_down_columns(const float* a, const float* b, float* out, int n) {
  const int at = thread_x() * n + thread_y();
  out[at] = a[at] + b[at];
}

__global__ void add_along_rows(const float* a, const float* b, float* out, int n) {
  const int at = thread_y() * n + thread_x();
  out[at] = a[at] + b[at];
}

__global__ void gather_far(const float* table, const int* index, float* out) {
  out[thread_x()] = table[index[thread_x()]];
}

__global__ void gather_near(const float* table, const int* index, float* out) {
  out[thread_x()] = table[index[thread_x()] & 4095];
}

__global__ void scatter(const float* in, const int* index, float* out) { out[index[thread_x()] / 8] = in[thread_x()]; }

__global__ void heat_3d(const float* in, float* out, int n) {
  const int x = thread_x(), y = thread_y(), z = blockIdx.z, at = (z * n + y) * n + x;
  if (x == 0 || y == 0 || z == 0 || x == n - 1 || y == n - 1 || z == n - 1) return;
  out[at] =
      0.4F * in[at] + 0.1F * (in[at - 1] + in[at + 1] + in[at - n] + in[at + n] + in[at - n * n] + in[at + n * n]);
}

__global__ void multiply_naive(const float* a, const float* b, float* c, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[thread_y() * n + k] * b[k * n + thread_x()];
  c[thread_y() * n + thread_x()] = sum;
}

__global__ void to_grey(const unsigned char* rgb, unsigned char* grey) {
  const int i = thread_x();
  grey[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

int main() {
  float *a = uniform(32 * mega), *b = uniform(16 * mega), *c = zeros(32 * mega);
  const int* index = uniform<int>(8 * mega, 0, 32 * mega - 1);
  twice(scale_vectors, 8 * mega / 256, 256, reinterpret_cast<float4*>(a), reinterpret_cast<float4*>(c));
  twice(axpy_in_place, 1024, 256, c, b, 16 * mega);
  twice(fill_ramp, 24 * mega / 512, 512, c);
  twice(drift_structs, 4 * mega / 256, 256, reinterpret_cast<Particle*>(a));
  twice(drift_arrays, 4 * mega / 256, 256, c, b);
  twice(pack_triples, 8 * mega / 256, 256, a, a + 8 * mega, b, c);
  twice(row_sums_by_thread, 1024, 256, a, c, 64);
  twice(column_sums_by_thread, 1024, 256, a, c, 64);
  twice(add_down_columns, dim3(3072 / 32, 3072 / 8), dim3(32, 8), a, b, c, 3072);
  twice(add_along_rows, dim3(3072 / 32, 3072 / 8), dim3(32, 8), a, b, c, 3072);
  twice(gather_far, 4 * mega / 256, 256, a, index, c);
  twice(gather_near, 8 * mega / 256, 256, a, index, c);
  twice(scatter, 4 * mega / 256, 256, a, index, c);
  twice(heat_3d, dim3(8, 32, 256), dim3(32, 8), a, c, 256);
  twice(multiply_naive, dim3(32, 32), dim3(16, 16), a, b, c, 512);
  twice(to_grey, 12 * mega / 256, 256, reinterpret_cast<unsigned char*>(a), reinterpret_cast<unsigned char*>(c));
  return finish();
}
