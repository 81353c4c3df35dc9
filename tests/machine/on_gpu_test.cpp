#include <thread>

#include "base/text.hpp"
#include "cuda/resources.hpp"
#include "gpus/profile.hpp"
#include "support/support.hpp"
#include "warpgauge/measure.hpp"

namespace warpgauge::test {
namespace {

using namespace std::chrono_literals;

// `wait` lasts as many nanoseconds as it is told. `chase` waits for as many loads, one after another, a line apart.
constexpr const char* ptx = R"(
.version 7.0
.target sm_75
.address_size 64
.entry wait(.param .u64 length) {
  .reg .u64 end, now;
  .reg .pred again;
  ld.param.u64 end, [length];
  mov.u64 now, %globaltimer;
  add.u64 end, end, now;
spin:
  mov.u64 now, %globaltimer;
  setp.lt.u64 again, now, end;
  @again bra spin;
}
.entry chase(.param .u64 zeros, .param .u32 loads) {
  .reg .u64 at, zero;
  .reg .u32 left;
  .reg .pred again;
  ld.param.u64 at, [zeros];
  ld.param.u32 left, [loads];
next:
  ld.global.cg.u64 zero, [at];
  add.u64 at, at, zero;
  add.u64 at, at, 256;
  sub.u32 left, left, 1;
  setp.ne.u32 again, left, 0;
  @again bra next;
  st.global.u64 [at], zero;
}
)";

class TimerOnGpu : public OnGpu {
 protected:
  static cuda::Kernel kernel(const char* name) {
    cuda::current_device();
    return cuda::Kernels(ptx).get(name);
  }
};

TEST_F(TimerOnGpu, AKernelOfKnownLengthReadsRightWhateverTheHostDoes) {
  const cuda::Kernel wait = kernel("wait");
  for (const std::uint64_t nanoseconds : {4096, 102'400}) {
    const Measurement result = measure([&](Stream stream) {
      std::this_thread::sleep_for(200us);
      wait(stream, nanoseconds);
    });
    EXPECT_NEAR(result.seconds, to_seconds(nanoseconds) + empty_kernel_seconds, 1e-6);
    EXPECT_GT(result.clock_hz, 2e8);
    EXPECT_FALSE(result.includes_host);
  }
}

TEST_F(TimerOnGpu, AColdCacheSlowsLoads) {
  const cuda::Kernel chase = kernel("chase");
  const auto zeros = cuda::device_memory(1 << 20);
  const auto launch = [&](Stream stream) { chase(stream, zeros.get(), 1000U); };
  EXPECT_GT(measure(launch, {.cache = Cache::cold}).seconds, 1.3 * measure(launch).seconds);
}

TEST_F(TimerOnGpu, WorkThatWaitsForTheGpuIsTimedWithTheHostAndSaysSo) {
  const cuda::Kernel wait = kernel("wait");
  const Measurement result = measure([&](Stream stream) {
    wait(stream, std::uint64_t{100'000});
    WARPGAUGE_CALL(cuStreamSynchronize, stream);
  });
  EXPECT_TRUE(result.includes_host);
  EXPECT_GT(result.seconds, 90e-6);
}

TEST_F(TimerOnGpu, AnExceptionFromTheWorkLeavesTheGpuUsable) {
  int calls = 0;
  const auto fail_behind_the_gate = [&](Stream) {
    if (++calls > 1) throw Error("of the user's");
  };
  EXPECT_EQ(error_of([&] { measure(fail_behind_the_gate, {.warm_up_seconds = 0}); }), "of the user's");
  EXPECT_LT(measure([](Stream) {}).seconds, 1e-6);
}

using ProfileOnGpu = OnGpu;

TEST_F(ProfileOnGpu, TheFiguresAgreeWithTheSpecificationAndWithEachOther) {
  const TemporaryFolder home;
  const Captured result = run_warpgauge(home, {"gpus", "--measure"});
  ASSERT_EQ(result.exit.code, 0) << result.errors;
  const std::string path(trim(result.output.substr(result.output.find(home.path()))));
  const Gpu card = cuda::local_cards().front();
  const Measurements found = profile_from_json(read_file(path), path).gpu.value().measured.value();
  EXPECT_NEAR(found.dram_read / card.bandwidth, 0.85, 0.15);
  EXPECT_NEAR(found.fp32_flops / found.clock_hz / (card.fp32_flops() / card.clock_hz), 0.9, 0.12);
  EXPECT_GT(found.l2_read, found.dram_read);
  EXPECT_TRUE(std::ranges::is_sorted(
      std::array{1e-9, found.shared_latency, found.l1_latency, found.l2_latency, found.dram_latency, 2e-6}));
  EXPECT_GT(found.spread_atomics, found.contended_atomics);
  EXPECT_GT(found.pinned_upload, found.pageable_upload);
  EXPECT_GT(found.launch_and_wait, found.launch_call);
  EXPECT_THAT(run_warpgauge(home, {"gpus"}).output, HasSubstr("This machine "));
}

}  // namespace
}  // namespace warpgauge::test
