// Kernels for the tests of counts and of findings. Each takes two arrays and a number.
#define KERNEL(name) extern "C" __global__ void name(float* __restrict__ in, float* __restrict__ out, int n)

__device__ inline int id() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int threads() { return gridDim.x * blockDim.x; }

// ---- Global memory

KERNEL(copy) { out[id()] = in[id()]; }
KERNEL(read_strided) { out[id()] = in[id() * n]; }
KERNEL(write_strided) { out[id() * n] = in[id()]; }
KERNEL(read_shifted) { out[id()] = in[id() + n]; }
KERNEL(copy_vectors) { reinterpret_cast<float4*>(out)[id()] = reinterpret_cast<float4*>(in)[id()]; }
KERNEL(copy_bytes) { reinterpret_cast<char*>(out)[id()] = reinterpret_cast<char*>(in)[id()]; }
KERNEL(read_table) { out[id()] = in[id() * 7919U % n]; }
KERNEL(add_in_place) { out[id()] += 1; }

KERNEL(stencil) {
  const int at = (blockIdx.y + 1) * n + id();
  out[at] = in[at - n] + in[at] + in[at + n];
}

KERNEL(read_twice) {
  float sum = 0;
#pragma unroll 1
  for (int i = 0; i < 2 * n; ++i) sum += in[i % n * threads() + id()];
  out[id()] = sum;
}

KERNEL(sum_in_turn) {
  float sum = 0;
#pragma unroll 1
  for (int i = id(); i < n; i += threads()) sum += in[i];
  out[id()] = sum;
}

KERNEL(load_together) { out[id()] = in[id()] + in[id() + n] + in[id() + 2 * n] + in[id() + 3 * n]; }
KERNEL(load_dependently) { out[id()] = in[__float_as_int(in[__float_as_int(in[id()])])]; }

// ---- Shared and local memory

template <class T>
__device__ void exchange(float* in, float* out, int stride) {
  __shared__ T words[32 * 33];
  T sum = 0;
  words[threadIdx.x] = in[id()];
  __syncthreads();
#pragma unroll 1
  for (int i = 0; i < 32; ++i) sum += words[threadIdx.x % 32 * stride + i];
  out[id()] = sum;
}
KERNEL(shared_floats) { exchange<float>(in, out, n); }
KERNEL(shared_doubles) { exchange<double>(in, out, n); }

KERNEL(shared_row) {
  __shared__ float rows[8][4];
  if (threadIdx.x % 32 < 4) rows[threadIdx.x / 32][threadIdx.x % 32] = in[id()];
  __syncthreads();
  const float* row = rows[threadIdx.x / 32];
  out[id()] = row[0] * row[1] + row[2] * row[3];
}

KERNEL(indexed_array) {
  float words[32] = {};
#pragma unroll 1
  for (int i = 0; i < 16; ++i) words[(i + n * id()) % 32] += i;
  out[id()] = words[n % 32];
}

KERNEL(many_values) {
  float state[48], sum = 0;
  for (int i = 0; i < 48; ++i) state[i] = in[id()] + i;
#pragma unroll 1
  for (int round = 0; round < n; ++round) {
    for (int i = 0; i < 48; ++i) state[i] = state[i] * state[(i + 7) % 48] + 0.1F;
  }
  for (const float value : state) sum += value;
  out[id()] = sum;
}

// ---- Atomics

KERNEL(add_floats) { atomicAdd(&out[id() % n], in[id()]); }
KERNEL(count_threads) { atomicAdd(reinterpret_cast<int*>(out), 1); }
KERNEL(add_to_own_block) { atomicAdd(&out[blockIdx.x * 256], in[id()]); }

KERNEL(add_in_shared) {
  __shared__ float sums[256];
  sums[threadIdx.x] = 0;
  __syncthreads();
  for (int i = 0; i < 4; ++i) atomicAdd(&sums[threadIdx.x % n], in[id()]);
  __syncthreads();
  out[id()] = sums[threadIdx.x];
}

KERNEL(pass_baton) {
  volatile float* flags = out;
  while (blockIdx.x > 0 && flags[blockIdx.x - 1] == 0) continue;
  flags[blockIdx.x] = 1;
}

// ---- Faults

KERNEL(reverse_without_barrier) {
  __shared__ float words[256];
  words[threadIdx.x] = in[id()];
  out[id()] = words[n - 1 - threadIdx.x % n];
}

KERNEL(overwrite_too_soon) {
  __shared__ float words[256];
  for (int i = 0; i < n; ++i) {
    words[threadIdx.x] = in[id() + i];
    __syncthreads();
    out[id()] += words[255 - threadIdx.x];
  }
}

KERNEL(share_words_by_bytes) {
  __shared__ volatile char bytes[256];
  const int mine = threadIdx.x % 32 * 8 + threadIdx.x / 32;
  bytes[mine] = static_cast<char>(n);
  out[id()] = bytes[mine];
}

KERNEL(raise_flag) {
  __shared__ int flag;
  flag = 1;
  __syncthreads();
  out[id()] = static_cast<float>(flag + n);
}

// Pairs of warps meet at their own barriers; a thread then reads the word `n` away.
KERNEL(meet_in_pairs) {
  __shared__ float words[256];
  words[threadIdx.x] = in[id()];
  asm volatile("bar.sync %0, 64;" ::"r"(threadIdx.x / 64 + 1) : "memory");
  out[id()] = words[threadIdx.x ^ n];
}

KERNEL(trap_if_asked) {
  if (id() == n) __trap();
}

// ---- Arithmetic

__device__ inline float iterate(float x, int steps) {
#pragma unroll 8
  for (int step = 0; step < steps; ++step) x = x * x + 0.1F;
  return x;
}

KERNEL(compute) { out[id()] = iterate(in[id()], n); }
KERNEL(compute_in_one_lane) { out[id()] = iterate(in[id()], threadIdx.x % 32 == 0 ? n : 1); }
KERNEL(compute_in_late_half) { out[id()] = iterate(in[id()], 2 * blockIdx.x >= gridDim.x ? n : 0); }
KERNEL(compute_in_first_block) { out[id()] = iterate(in[id()], blockIdx.x == 0 ? n : 0); }

template <class Number, class Step>
__device__ void repeat(Number* in, Number* out, Step step) {
  Number x = in[id()];
#pragma unroll 1
  for (int i = 0; i < 16; ++i) x = step(x);
  out[id()] = x;
}

KERNEL(double_literal) {
  repeat(in, out, [](float x) { return 0.3 * x * x + 0.1; });
}
KERNEL(double_function) {
  repeat(in, out, [](float x) { return cos(0.7 * x); });
}
KERNEL(float_literal) {
  repeat(in, out, [](float x) { return 0.3F * x * x + 0.1F; });
}
KERNEL(power) {
  repeat(in, out, [](float x) { return powf(x + 0.5F, -2.0F); });
}
KERNEL(sine) {
  repeat(in, out, [n](float x) { return sinf(x + n); });
}
KERNEL(quick_sine) {
  repeat(in, out, [n](float x) { return __sinf(x + n); });
}

KERNEL(honest_doubles) {
  repeat(reinterpret_cast<double*>(in), reinterpret_cast<double*>(out),
         [n](double x) { return pow(0.3 * x + float(n), 0.7); });
}

KERNEL(double_total) {
  double total = 0;
  for (int i = 0; i < n; ++i) total += 0.3 * in[id() + i];
  out[id()] = static_cast<float>(total);
}

KERNEL(double_counter) {
  float sum = 0;
#pragma unroll 1
  for (int i = 1; i < 20; ++i) sum += 0.3 * i * in[id()];
  out[id()] = sum;
}

KERNEL(remainders) {
  repeat(reinterpret_cast<int*>(in), reinterpret_cast<int*>(out), [n](int x) { return n % (x + 7); });
}

KERNEL(shuffle_from_header) { out[id()] = __shfl_xor_sync(~0U, in[id()], n); }
