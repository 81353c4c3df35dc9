#include <algorithm>
#include <barrier>
#include <cstring>
#include <fstream>
#include <limits>
#include <thread>

#include "base/text.hpp"
#include "cuda/samples.hpp"
#include "machine/machine.hpp"

namespace warpgauge {
namespace {

constexpr int rounds = 5;
constexpr std::size_t chains = 12;  // enough for two pipes with a latency of five, and few enough for 16 registers
constexpr std::size_t arithmetic_steps = 4'000'000, total_bytes = std::size_t{1} << 30;

// The compiler can neither foresee the one nor drop a store to the other.
volatile float unknown = 0.5F;
thread_local volatile float sink = 0;

// Each chain starts from another value, or the compiler would compute only one.
template <class Vector, class Step>
[[gnu::always_inline]] inline void run_chains(std::size_t steps, Step step) {
  Vector values[chains];
  for (Vector& value : values) value = Vector{} + static_cast<float>(unknown);
  for (std::size_t i = 0; i < steps; ++i) {
#pragma GCC unroll 12
    for (std::size_t chain = 0; chain < chains; ++chain) step(values[chain], i * chains + chain);
  }
  for (const Vector& value : values) {
    for (std::size_t lane = 0; lane < sizeof(Vector) / sizeof(float); ++lane) sink = value[lane];
  }
}

// With data, adds it up and returns the bytes read. Without, multiplies and adds, and returns the FLOPs.
template <class Vector>
[[gnu::always_inline]] inline double exercise(std::span<const float> data) {
  constexpr std::size_t lanes = sizeof(Vector) / sizeof(float);
  if (data.empty()) {
    const Vector factor = Vector{} + static_cast<float>(unknown);
    run_chains<Vector>(arithmetic_steps, [&](Vector& value, std::size_t) { value = value * factor + factor; });
    return 2.0 * lanes * chains * arithmetic_steps;
  }
  const std::size_t steps = data.size() / lanes / chains;
  run_chains<Vector>(steps, [&](Vector& value, std::size_t index) {
    Vector loaded;
    std::memcpy(&loaded, &data[index * lanes], sizeof loaded);
    value += loaded;
  });
  return static_cast<double>(steps * chains * sizeof(Vector));
}

using Floats4 [[gnu::vector_size(16)]] = float;
#ifdef __x86_64__
using Floats8 [[gnu::vector_size(32)]] = float;
using Floats16 [[gnu::vector_size(64)]] = float;
[[gnu::target("avx2,fma"), gnu::flatten]] double with_avx2(std::span<const float> data) {
  return exercise<Floats8>(data);
}
[[gnu::target("avx512f"), gnu::flatten]] double with_avx512(std::span<const float> data) {
  return exercise<Floats16>(data);
}
#endif

double with_widest_vectors(std::span<const float> data) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return with_avx512(data);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return with_avx2(data);
#endif
  return exercise<Floats4>(data);
}

// The best round of all threads together. Each fills its own data, so that the memory is near it.
double best_rate(unsigned threads, std::size_t floats_each) {
  std::vector<Seconds> marks;
  marks.reserve(rounds + 1);
  std::barrier together(threads, [&]() noexcept { marks.push_back(host_seconds()); });
  std::vector<double> amounts(threads);
  std::vector<std::jthread> crew;
  crew.reserve(threads);
  for (double& amount : amounts) {
    crew.emplace_back([&] {
      const std::vector<float> data(floats_each, 1);
      together.arrive_and_wait();
      for (int round = 0; round < rounds; ++round) {
        amount = with_widest_vectors(data);
        together.arrive_and_wait();
      }
    });
  }
  crew.clear();
  Seconds shortest = std::numeric_limits<double>::infinity();
  for (int round = 0; round < rounds; ++round) shortest = std::min(shortest, marks[round + 1] - marks[round]);
  return amounts.front() * threads / shortest;
}

std::string cpu_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    if (line.starts_with("model name")) return std::string(trim(std::string_view(line).substr(line.find(':') + 1)));
  }
  return "CPU";
}

}  // namespace

CpuSpeed measure_cpu() {
  const unsigned threads = std::max(1U, std::thread::hardware_concurrency());
  return {cpu_name(), threads, best_rate(threads, total_bytes / sizeof(float) / threads), best_rate(threads, 0)};
}

}  // namespace warpgauge
