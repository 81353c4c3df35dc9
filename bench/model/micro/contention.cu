// Atomics, wide loads from shared memory, and arrays in local memory.
#include "timing.cuh"

constexpr int threads = 256, repeats = 16;

enum class Pattern { random, adjacent, one_lane, uniform };
constexpr const char* pattern_names[] = {"random", "adjacent", "one_lane", "uniform"};

template <Pattern pattern>
__device__ unsigned bin_of(int repeat, unsigned bins) {
  const unsigned number = thread_number() + repeat * gridDim.x * threads;
  if (pattern == Pattern::uniform) return 0;
  return pattern == Pattern::adjacent ? number & (bins - 1) : __umulhi(scramble(number), bins);
}

template <Pattern pattern, class T>
__global__ void add_global(T* bins, unsigned count, unsigned spacing, T amount) {
  if (pattern == Pattern::one_lane && threadIdx.x % 32 != 0) return;
  for (int i = 0; i < repeats; ++i) atomicAdd(&bins[bin_of<pattern>(i, count) * spacing], amount * T(threadIdx.x));
}

template <Pattern pattern, class T>
void measure_global(const std::string& type, std::initializer_list<unsigned> counts, unsigned spacing = 1) {
  static T* bins = zeros<T>(1 << 26);
  const int blocks = 1056;
  const std::string name =
      "global_" + type + "_" + pattern_names[static_cast<int>(pattern)] + "_spacing_" + std::to_string(spacing);
  for (const unsigned count : counts) {
    const double time = nanoseconds([&] { add_global<pattern><<<blocks, threads>>>(bins, count, spacing, T(1)); }, 1);
    report(name, count, time / (blocks * threads / 32.0 * repeats), "ns a request");
  }
}

template <Pattern pattern, bool ByOne, class T>
__global__ void add_shared(T* result, unsigned count, T amount) {
  __shared__ T bins[1024];
  for (int i = threadIdx.x; i < 1024; i += threads) bins[i] = 0;
  __syncthreads();
  for (int i = 0; i < 4 * repeats; ++i)
    atomicAdd(&bins[bin_of<pattern>(i, count)], ByOne ? T(1) : amount * T(threadIdx.x));
  __syncthreads();
  if (bins[threadIdx.x] == T(12345)) *result = 1;
}

template <Pattern pattern, bool ByOne, class T>
void measure_shared(const std::string& type, std::initializer_list<unsigned> counts) {
  T* result = zeros<T>(1);
  for (const unsigned count : counts) {
    const double time =
        nanoseconds([&] { add_shared<pattern, ByOne><<<32 * multiprocessors(), threads>>>(result, count, T(1)); }, 1);
    report("shared_" + type + "_" + pattern_names[static_cast<int>(pattern)], count,
           time / (32 * threads / 32.0 * 4 * repeats), "ns a request");
  }
}

// Lane l reads element (l / `divisor`) % `modulus`.
template <class T>
__global__ void read_shared(float* result, unsigned divisor, unsigned modulus) {
  __shared__ T words[1024];
  for (int i = threadIdx.x; i < 1024; i += threads) words[i] = reinterpret_cast<T*>(result)[i];
  __syncthreads();
  float sum = 0;
#pragma unroll 1
  for (int round = 0, first = threadIdx.x % 32 / divisor % modulus; round < 64; ++round, first ^= 32) {
    for (int i = 0; i < 16; ++i) {
      const T value = words[first + 64 * i];
      for (unsigned part = 0; part < sizeof(T) / sizeof(float); ++part)
        sum += reinterpret_cast<const float*>(&value)[part];
    }
  }
  if (sum == 12345) *result = sum;
}

template <class T>
void measure_wide_reads() {
  float* result = zeros<float>(4096);
  for (const unsigned divisor : {1, 2, 8, 16}) {
    for (const unsigned modulus : {1, 2, 4, 8, 16, 32}) {
      if (divisor * modulus > 32) continue;
      const double time =
          nanoseconds([&] { read_shared<T><<<16 * multiprocessors(), threads>>>(result, divisor, modulus); });
      report("shared_read_" + std::to_string(sizeof(T)) + "_runs_of_" + std::to_string(divisor), modulus,
             time / (16 * threads / 32.0 * 64 * 16), "ns a request");
    }
  }
}

constexpr int local_accesses = 512;

template <int Words, bool Writes>
__global__ void use_local(int* result, unsigned lane_mask) {
  int array[Words];
#pragma unroll 1
  for (int i = 0; i < Words; ++i) array[i] = i;
  unsigned state = scramble(thread_number() & lane_mask);
  int sum = 0;
#pragma unroll 4
  for (int i = 0; i < local_accesses; ++i) {
    int& word = array[__umulhi(state = state * 1664525U + 1013904223U, Words)];
    sum += Writes ? word++ : word;
  }
  if (sum == -12345) *result = sum;
}

template <int Words, bool Writes>
void measure_local() {
  int* result = zeros<int>(1);
  for (const unsigned lane_mask : {~31U, ~0U}) {
    const double time =
        nanoseconds([&] { use_local<Words, Writes><<<16 * multiprocessors(), threads>>>(result, lane_mask); }, 1);
    report(std::string("local_") + (Writes ? "update" : "read") + (lane_mask == ~0U ? "_random" : "_uniform"), Words,
           time / (16 * threads / 32.0 * local_accesses), "ns a request");
  }
}

template <int... Words>
void measure_locals() {
  (measure_local<Words, false>(), ...);
  (measure_local<Words, true>(), ...);
}

int main() {
  measure_global<Pattern::random, unsigned>(
      "int", {1, 2, 8, 16, 32, 64, 128, 256, 512, 1024, 4096, 16384, 65536, 1 << 20, 1 << 26});
  measure_global<Pattern::random, unsigned>("int", {4, 32, 256}, 8);
  measure_global<Pattern::random, unsigned>("int", {2, 4, 8, 32, 256}, 32);
  measure_global<Pattern::random, unsigned>("int", {2, 8, 32, 256}, 1024);
  measure_global<Pattern::random, float>("float", {1, 8, 32, 256, 4096, 1 << 20});
  measure_global<Pattern::random, double>("double", {1, 256, 1 << 20});
  measure_global<Pattern::adjacent, unsigned>("int", {8, 32, 256, 4096, 1 << 20});
  measure_global<Pattern::adjacent, float>("float", {32, 256, 1 << 20});
  measure_global<Pattern::one_lane, float>("float", {1, 32, 256, 1 << 20});
  measure_global<Pattern::one_lane, unsigned>("int", {1});
  measure_global<Pattern::uniform, unsigned>("int", {1});
  measure_global<Pattern::uniform, float>("float", {1});
  measure_shared<Pattern::random, false, unsigned>("int", {1, 2, 8, 32, 256});
  measure_shared<Pattern::random, true, unsigned>("count", {1, 2, 8, 32, 256});
  measure_shared<Pattern::random, false, float>("float", {1, 2, 8, 32, 256, 1024});
  measure_shared<Pattern::adjacent, false, unsigned>("int", {256});
  measure_shared<Pattern::adjacent, false, float>("float", {32, 256});
  measure_shared<Pattern::uniform, false, unsigned>("int", {1});
  measure_shared<Pattern::uniform, false, float>("float", {1});
  measure_wide_reads<float2>();
  measure_wide_reads<float4>();
  measure_locals<12, 16, 24, 32, 64, 128, 256>();
}
