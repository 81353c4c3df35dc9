// The microbenchmarks' kernels. Each ends in a store that never happens, so that the compiler must keep its work.

namespace {

constexpr int never = 12345;

__device__ unsigned thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ unsigned thread_count() { return gridDim.x * blockDim.x; }

// 256 steps a round, in enough independent chains to fill a pipe.
template <class T, class Step>
__device__ void repeat(T* zeros, unsigned rounds, Step step) {
  constexpr int chains = 8, steps = 256;
  T values[chains];
  const T other = zeros[threadIdx.x];
  for (int chain = 0; chain < chains; ++chain) values[chain] = zeros[threadIdx.x + chain + 1];
#pragma unroll 1
  for (unsigned round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < steps; ++i) values[i % chains] = step(values[i % chains], other);
  }
  for (int chain = 1; chain < chains; ++chain) values[0] += values[chain];
  if (values[0] == T(never)) *zeros = values[0];
}

// The amount differs by lane, or the compiler would add up a warp's atomics first.
template <class T>
__device__ void add_at_random(T* bins, unsigned bin_count, unsigned rounds) {
  for (unsigned round = 0; round < rounds; ++round) {
    unsigned hash = (thread_number() + round * thread_count()) * 0x9E3779B1U;
    hash = (hash ^ (hash >> 15)) * 0x85EBCA6BU;
    atomicAdd(&bins[__umulhi(hash ^ (hash >> 13), bin_count)], T(threadIdx.x));
  }
}

}  // namespace

extern "C" {

__global__ void fp32(float* zeros, unsigned rounds) {
  repeat(zeros, rounds, [](float x, float y) { return x * y + 1; });
}
__global__ void fp64(double* zeros, unsigned rounds) {
  repeat(zeros, rounds, [](double x, double y) { return x * y + y; });
}
__global__ void shift(unsigned* zeros, unsigned rounds) {
  repeat(zeros, rounds, [](unsigned x, unsigned y) { return __funnelshift_l(x, y, x); });
}
__global__ void multiply(unsigned* zeros, unsigned rounds) {
  repeat(zeros, rounds, [](unsigned x, unsigned y) { return x * x + y; });
}
__global__ void sine(float* zeros, unsigned rounds) {
  repeat(zeros, rounds, [](float x, float) { return __sinf(x); });
}
__global__ void widen(float* zeros, unsigned rounds) {
  repeat(zeros, rounds, [](float x, float) { return __int_as_float(__double2hiint(x)); });
}
__global__ void shuffle(float* zeros, unsigned rounds) {
  repeat(zeros, rounds, [](float x, float) { return __shfl_xor_sync(~0U, x, 1); });
}

// Each step is a four-byte load with no bank conflict.
__global__ void read_shared(unsigned* zeros, unsigned rounds) {
  __shared__ unsigned words[256];
  words[threadIdx.x] = zeros[threadIdx.x];
  __syncthreads();
  const volatile unsigned* own = &words[threadIdx.x];
  repeat(zeros, rounds, [own](unsigned x, unsigned) { return x + *own; });
}

// A block moves four pieces of 16 bytes a thread, past L1. The grid wraps around after `blocks_a_pass`.
__global__ void read_global(int4* data, unsigned blocks_a_pass) {
  const int4* first = data + blockIdx.x % blocks_a_pass * 4 * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int i = 0; i < 4; ++i) {
    const int4 value = __ldcg(first + i * blockDim.x);
    sum += value.x + value.y + value.z + value.w;
  }
  if (sum == never) data->x = sum;
}

__global__ void write_global(int4* data, unsigned blocks_a_pass) {
  int4* first = data + blockIdx.x % blocks_a_pass * 4 * blockDim.x + threadIdx.x;
  for (int i = 0; i < 4; ++i) first[i * blockDim.x] = {};
}

// Nine lines apart, so that a chain visits every line before it repeats.
__global__ void link_words(unsigned* next, unsigned count) {
  for (unsigned i = thread_number(); i < count; i += thread_count()) next[i] = (i + 9 * 32) % count;
}

__global__ void chase_global(unsigned* next, unsigned steps) {
  unsigned at = 0;
#pragma unroll 8
  for (unsigned i = 0; i < steps; ++i) at = next[at];
  if (at == never) *next = at;
}

__global__ void chase_shared(unsigned* zeros, unsigned steps) {
  __shared__ unsigned next[32];
  next[threadIdx.x] = zeros[threadIdx.x];
  __syncthreads();
  unsigned offset = 0;
#pragma unroll 16
  for (unsigned i = 0; i < steps; ++i) offset = *reinterpret_cast<unsigned*>(reinterpret_cast<char*>(next) + offset);
  if (offset == never) *zeros = offset;
}

__global__ void add_integers(unsigned* bins, unsigned bin_count, unsigned rounds) {
  add_at_random(bins, bin_count, rounds);
}
__global__ void add_floats(float* bins, unsigned bin_count, unsigned rounds) { add_at_random(bins, bin_count, rounds); }

__global__ void meet(unsigned count) {
#pragma unroll 8
  for (unsigned i = 0; i < count; ++i) __syncthreads();
}

__global__ void nothing() {}
}
