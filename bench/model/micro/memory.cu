// How the rates of L1, L2 and DRAM depend on size, on parallelism, and on strided and random addresses.
#include "timing.cuh"

constexpr size_t mebibyte = 1 << 20, most_floats = 256 * mebibyte;

enum class Mode { read, write, copy };
constexpr const char* mode_names[] = {"read", "write", "copy"};

// Thread t's i-th element is at `place(t + i * threads)`, with `Together` accesses in flight.
template <Mode mode, int Together, class T, class Place>
__global__ void visit(T* from, T* to, unsigned count, Place place) {
  const unsigned threads = gridDim.x * blockDim.x;
  float sum = 0;
#pragma unroll 1
  for (unsigned first = thread_number(); first < count; first += Together * threads) {
    T values[Together] = {};
    for (int i = 0; i < Together && mode != Mode::write; ++i) values[i] = from[place(first + i * threads)];
    for (int i = 0; i < Together && mode != Mode::read; ++i) to[place(first + i * threads)] = values[i];
    for (unsigned i = 0; i < Together * sizeof(T) / sizeof(float); ++i) sum += reinterpret_cast<float*>(values)[i];
  }
  if (mode == Mode::read && sum == 12345) *to = *from;
}

struct Wrapped {
  unsigned mask;
  __device__ unsigned operator()(unsigned i) const { return i & mask; }
};

// Runs of `run` elements, `stride` apart; each sweep over the memory starts one run later.
struct Strided {
  unsigned run_bits, stride_bits, size_bits;
  bool shifts;
  __device__ unsigned operator()(unsigned i) const {
    const size_t start = size_t{i >> run_bits} << stride_bits;
    const unsigned sweep = shifts ? ((start >> size_bits) << run_bits) & ((1U << stride_bits) - 1) : 0;
    return (start & ((1U << size_bits) - 1)) + sweep + (i & ((1U << run_bits) - 1));
  }
};

struct Random {
  unsigned size;
  __device__ unsigned operator()(unsigned i) const { return __umulhi(scramble(i), size); }
};

float *source, *target;

template <Mode mode, int Together = 4, class T = float, class Place>
double time_of(unsigned count, Place place, int blocks = 4096, int threads = 256, int launches = 2) {
  T *from = reinterpret_cast<T*>(source), *to = reinterpret_cast<T*>(target);
  return nanoseconds([&] { visit<mode, Together><<<blocks, threads>>>(from, to, count, place); }, launches);
}

template <Mode mode>
void measure_rates() {
  const std::string name = mode_names[static_cast<int>(mode)];
  const double copies = mode == Mode::copy ? 2 : 1;
  for (const unsigned size : {4, 8, 12, 16, 20, 24, 28, 32, 40, 48, 64, 96, 128, 256, 1024}) {
    const unsigned count = size * mebibyte / 16;
    report(name + "_relaunched_mib", size, time_of<mode, 4, float4>(count, Wrapped{~0U}, count / 1024, 256, 20), "ns");
  }
  for (const int blocks : {1, 16, 32, 64, 128}) {
    const unsigned part = blocks * mebibyte / 4;
    report(name + "_blocks_of_1024", blocks,
           copies * 16 * part / time_of<mode, 4, float4>(part, Wrapped{~0U}, blocks, 1024), "GB/s");
  }
  for (const int warps : {1, 4, 8, 16, 32, 64}) {
    const int blocks = multiprocessors() * (warps > 32 ? 2 : 1), threads = std::min(warps, 32) * 32;
    const unsigned part = 1000 * blocks * threads / (warps > 8 ? 2 : 1),
                   large = std::max(part, 32000U * 1024 / (blocks * threads) * blocks * threads);
    const double trips = static_cast<double>(large) / (blocks * threads);
    report(name + "_trip_4_bytes_warps", warps, time_of<mode, 1>(large, Wrapped{~0U}, blocks, threads) / trips, "ns");
    report(name + "_trip_16_bytes_warps", warps, time_of<mode, 4>(large, Wrapped{~0U}, blocks, threads) / trips * 4,
           "ns");
  }
}

template <Mode mode>
void measure_patterns() {
  const std::string name = mode_names[static_cast<int>(mode)];
  const unsigned count = 16 * mebibyte;
  const double requests = count / 32.0;
  for (const unsigned size_bits : {13, 22, 28}) {
    const std::string where = name + "_in_" + std::to_string(4 << size_bits >> 10) + "_kib";
    for (const unsigned bits : {0, 1, 2, 3, 4, 5, 6, 8, 12}) {
      report(where + "_stride", 1 << bits, time_of<mode>(count, Strided{0, bits, size_bits, true}) / requests,
             "ns a request");
    }
    for (const unsigned run_bits : {2, 3, 4}) {
      report(where + "_run", 1 << run_bits, time_of<mode>(count, Strided{run_bits, 6, size_bits, true}) / requests,
             "ns a request");
    }
  }
  for (const unsigned kib : {16, 128, 256, 1024, 8192, 16384, 24576, 32768, 49152, 65536, 131072, 524288}) {
    report(name + "_random_kib", kib, time_of<mode>(count, Random{kib * 256}) / requests, "ns a request");
  }
}

// Blocks that each move one float a thread, with `shared_kib` limiting how many are resident.
__global__ void copy_once(const float* from, float* to) { to[thread_number()] = from[thread_number()]; }

void measure_short_blocks() {
  check(cudaFuncSetAttribute(copy_once, cudaFuncAttributeMaxDynamicSharedMemorySize, 200 << 10));
  for (const int threads : {64, 128, 256, 1024}) {
    for (const int shared_kib : {0, 24, 48, 100, 200}) {
      const int blocks = 32 * mebibyte / threads;
      const double time = nanoseconds([&] { copy_once<<<blocks, threads, shared_kib << 10>>>(source, target); });
      report("short_blocks_shared_" + std::to_string(shared_kib), threads, time / blocks * multiprocessors(),
             "ns a block");
    }
  }
}

int main() {
  source = zeros<float>(most_floats);
  target = zeros<float>(most_floats);
  measure_rates<Mode::read>();
  measure_rates<Mode::write>();
  measure_rates<Mode::copy>();
  measure_patterns<Mode::read>();
  measure_patterns<Mode::write>();
  measure_short_blocks();
}
