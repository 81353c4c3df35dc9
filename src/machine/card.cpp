#include <algorithm>
#include <bit>

#include "base/error.hpp"
#include "base/progress.hpp"
#include "cuda/resources.hpp"
#include "cuda/samples.hpp"
#include "machine/machine.hpp"

namespace warpgauge {
namespace {

alignas(8) constexpr unsigned char kernel_code[] = {
#include "machine_kernels.fatbin.inc"
};

constexpr std::size_t mebibyte = 1 << 20, most_bytes = 1024 * mebibyte, least_bytes = 128 * mebibyte;
constexpr unsigned block_threads = 256;
constexpr Seconds time_for_each = 0.3;

std::size_t scratch_bytes() {
  std::size_t free = 0, total = 0;
  WARPGAUGE_CALL(cuMemGetInfo, &free, &total);
  if (free < 2 * least_bytes) {
    throw Error("the GPU has only {} free; stop what else is using it", format_bytes(static_cast<double>(free)));
  }
  return std::min(most_bytes, std::bit_floor(free / 2));
}

struct Rig {
  const Gpu& card;
  cuda::Kernels kernels{kernel_code};
  std::size_t bytes = scratch_bytes();
  cuda::Owned<void> scratch = cuda::device_memory(bytes);
  Measurements found;

  void clear_scratch() const { WARPGAUGE_CALL(cuMemsetD8, reinterpret_cast<CUdeviceptr>(scratch.get()), 0, bytes); }
};

template <class... Arguments>
Measurement timed(Cache cache, const cuda::Kernel& kernel, Arguments... arguments) {
  return measure([&](Stream stream) { kernel(stream, arguments...); }, {.cache = cache, .max_seconds = time_for_each});
}

// The median on the host's clock, for what keeps the host busy.
Seconds host_time(int repeats, const std::function<void()>& action) {
  std::vector<Seconds> times(repeats);
  for (Seconds& time : times) {
    const Seconds start = host_seconds();
    action();
    time = host_seconds() - start;
  }
  WARPGAUGE_CALL(cuCtxSynchronize);
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void measure_pipes(Rig& rig) {
  constexpr unsigned blocks_each = 64, rounds = 32, steps_a_round = 256;
  const auto steps_a_second = [&](const char* name) {
    const cuda::Kernel kernel = rig.kernels.get(name, blocks_each * rig.card.multiprocessors, block_threads);
    const Measurement result = timed(Cache::warm, kernel, rig.scratch.get(), rounds);
    rig.found.clock_hz = result.clock_hz;
    return 1.0 * kernel.blocks * kernel.threads * rounds * steps_a_round / result.seconds;
  };
  rig.found.shared_read = sizeof(unsigned) * steps_a_second("read_shared");
  rig.found.shifts = steps_a_second("shift");
  rig.found.multiplies = steps_a_second("multiply");
  rig.found.special_functions = steps_a_second("sine");
  rig.found.conversions = steps_a_second("widen");
  rig.found.shuffles = steps_a_second("shuffle");
  rig.found.fp64_flops = 2 * steps_a_second("fp64");
  rig.found.fp32_flops = 2 * steps_a_second("fp32");  // last, so that the clock is the one under this load
}

void measure_bandwidth(Rig& rig) {
  constexpr std::size_t block_bytes = 4 * 16 * block_threads;
  const auto rate = [&](const char* name, std::size_t footprint) {
    const cuda::Kernel kernel = rig.kernels.get(name, rig.bytes / block_bytes, block_threads);
    const auto blocks_a_pass = static_cast<unsigned>(footprint / block_bytes);
    return static_cast<double>(rig.bytes) / timed(Cache::warm, kernel, rig.scratch.get(), blocks_a_pass).seconds;
  };
  rig.found.dram_read = rate("read_global", rig.bytes);
  rig.found.dram_write = rate("write_global", rig.bytes);
  rig.found.l2_read = rate("read_global", rig.card.l2_bytes / 4);
  rig.found.l2_write = rate("write_global", rig.card.l2_bytes / 4);
}

// The difference between two lengths of chain leaves out the first pass, which fills the cache.
void measure_latency(Rig& rig) {
  constexpr unsigned steps = 8192;
  const auto step_time = [&](const char* name, Cache cache) {
    const auto chain = [&](unsigned length) { return timed(cache, rig.kernels.get(name), rig.scratch.get(), length); };
    return (chain(2 * steps).seconds - chain(steps).seconds) / steps;
  };
  const auto global = [&](std::size_t footprint, Cache cache) {
    const auto words = static_cast<unsigned>(footprint / sizeof(unsigned));
    rig.kernels.get("link_words", rig.card.multiprocessors, block_threads)(nullptr, rig.scratch.get(), words);
    return step_time("chase_global", cache);
  };
  rig.found.shared_latency = step_time("chase_shared", Cache::warm);
  rig.found.l1_latency = global(mebibyte / 64, Cache::warm);
  rig.found.l2_latency = global(std::min(mebibyte, rig.card.l2_bytes / 2), Cache::warm);
  rig.found.dram_latency = global(least_bytes, Cache::cold);
}

void measure_atomics(Rig& rig) {
  const auto rate = [&](const char* name, unsigned bins, unsigned rounds) {
    const cuda::Kernel kernel = rig.kernels.get(name, 8 * rig.card.multiprocessors, block_threads);
    return 1.0 * kernel.blocks * kernel.threads * rounds /
           timed(Cache::warm, kernel, rig.scratch.get(), bins, rounds).seconds;
  };
  rig.found.spread_atomics = rate("add_integers", std::min(4 * mebibyte, rig.card.l2_bytes / 4) / sizeof(unsigned), 64);
  rig.found.contended_atomics = rate("add_integers", 1, 4);
  rig.found.contended_float_atomics = rate("add_floats", 1, 4);
}

void measure_blocks(Rig& rig) {
  constexpr unsigned barriers = 20'000, few_warps = 2, many_warps = 32, blocks_each = 2000;
  const auto barrier = [&](unsigned warps) {
    return timed(Cache::warm, rig.kernels.get("meet", 1, warps * warp_size), barriers).seconds / barriers;
  };
  const Seconds of_few = barrier(few_warps);
  rig.found.barrier_per_warp = std::max(barrier(many_warps) - of_few, 0.0) / (many_warps - few_warps);
  rig.found.barrier = std::max(of_few - few_warps * rig.found.barrier_per_warp, 0.0);
  const cuda::Kernel blocks = rig.kernels.get("nothing", blocks_each * rig.card.multiprocessors, 4 * warp_size);
  rig.found.block_dispatch = timed(Cache::warm, blocks).seconds / blocks_each;
}

void measure_launches(Rig& rig) {
  constexpr int repeats = 500;  // fewer than fill the queue
  const cuda::Kernel nothing = rig.kernels.get("nothing");
  rig.found.launch_call = host_time(repeats, [&] { nothing(nullptr); });
  rig.found.launch_and_wait = host_time(repeats, [&] {
    nothing(nullptr);
    WARPGAUGE_CALL(cuCtxSynchronize);
  });
}

void measure_copies(Rig& rig) {
  constexpr int repeats = 9;
  const auto rate = [](void* to, void* from) {
    return least_bytes / host_time(repeats, [&] {
             WARPGAUGE_CALL(cuMemcpy, reinterpret_cast<CUdeviceptr>(to), reinterpret_cast<CUdeviceptr>(from),
                            least_bytes);
             WARPGAUGE_CALL(cuCtxSynchronize);
           });
  };
  std::vector<char> pageable(least_bytes, 1);
  const auto pinned = cuda::pinned_memory(least_bytes);
  rig.found.pageable_upload = rate(rig.scratch.get(), pageable.data());
  rig.found.pageable_download = rate(pageable.data(), rig.scratch.get());
  rig.found.pinned_upload = rate(rig.scratch.get(), pinned.get());
  rig.found.pinned_download = rate(pinned.get(), rig.scratch.get());
}

}  // namespace

Measurements measure_card(const Gpu& card) {
  constexpr std::array parts = {measure_pipes,  measure_bandwidth, measure_latency, measure_atomics,
                                measure_blocks, measure_launches,  measure_copies};
  Rig rig{card};
  ProgressBar progress;
  for (std::size_t done = 0; done < parts.size(); ++done) {
    progress.show("measuring " + card.name, static_cast<double>(done) / parts.size());
    rig.clear_scratch();
    parts.at(done)(rig);
  }
  return rig.found;
}

}  // namespace warpgauge
