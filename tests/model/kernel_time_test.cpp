#include "model/kernel_time.hpp"

#include "gpus/catalogue.hpp"
#include "model/first_order.hpp"
#include "model/host_costs.hpp"
#include "support/support.hpp"

namespace warpgauge {
namespace {

const Gpu& h100 = find_gpu("h100-sxm");
constexpr KernelResources light{.registers = 16};

// Each thread loads one float and stores one.
KernelProfile copying(double floats) {
  const double warps = floats / 32, bytes = 4 * floats;
  KernelProfile profile;
  Counts& counts = profile.counts;
  counts.warp_instructions = 13 * warps;
  counts.load_requests = counts.store_requests = counts.load_lines = counts.store_lines = warps;
  counts.load_sectors = counts.store_sectors = counts.needed_load_sectors = counts.needed_store_sectors = 4 * warps;
  counts.chain_global_waits = warps;
  profile.arrays = {{false, bytes, bytes, bytes, 128}, {true, bytes, bytes, bytes, 128}};
  profile.footprint_bytes = 2 * bytes;
  return profile;
}

KernelProfile computing(double instructions, double Counts::* pipe = &Counts::fp32_instructions) {
  KernelProfile profile;
  profile.counts.warp_instructions = profile.counts.*pipe = profile.counts.chain_steps = instructions;
  return profile;
}

Prediction predict(const KernelProfile& profile, std::uint32_t blocks, std::uint32_t threads = 256,
                   const Gpu& gpu = h100) {
  return predict_launch(gpu, {{blocks}, {threads}}, light, profile);
}

TEST(KernelTime, ALargeCopyIsLimitedByDram) {
  const Prediction prediction = predict(copying(1 << 28), 1056);
  EXPECT_EQ(prediction.limiter(), Resource::dram);
  EXPECT_GT(prediction.seconds, 8.0 * (1 << 28) / h100.bandwidth);
  EXPECT_GT(prediction.share(Resource::dram), 0.75);
}

// On an H100 these copies take 114 and 195 ns a block on each multiprocessor.
TEST(KernelTime, HalfTheResidentBlocksHideMuchLessOfTheirWaits) {
  const auto seconds = [](std::uint32_t shared_kib) {
    return predict_launch(h100, {{1 << 17}, {256}, shared_kib << 10}, light, copying(1 << 25)).seconds;
  };
  EXPECT_NEAR(seconds(48) / seconds(24), 195.0 / 114, 0.15);
}

TEST(KernelTime, DataThatFitsInL2CostsNoDram) {
  EXPECT_EQ(predict(copying(1 << 21), 1056)[Resource::dram], 0);
  EXPECT_GT(predict(copying(1 << 21), 1056, 256, find_gpu("t4"))[Resource::dram], 0);
}

TEST(KernelTime, ArithmeticRunsNearItsPipesPeak) {
  const double flops = 2 * 32 * 1e9;
  EXPECT_NEAR(predict(computing(1e9), 105600).seconds * h100.fp32_flops() / flops, 1.15, 0.15);
  const Gpu& gaming = find_gpu("rtx-4090");
  const Prediction doubles = predict(computing(1e9, &Counts::fp64_instructions), 76800, 256, gaming);
  EXPECT_EQ(doubles.limiter(), Resource::fp64);
  EXPECT_NEAR(doubles.seconds * gaming.fp64_flops() / flops, 1.05, 0.05);
}

TEST(KernelTime, FewWarpsAreLimitedByLatency) {
  const Prediction few = predict(copying(1 << 24), 132, 32);
  EXPECT_EQ(few.limiter(), Resource::latency);
  EXPECT_NEAR(few.seconds / predict(copying(1 << 24), 132, 64).seconds, 2, 0.1);
}

TEST(KernelTime, TinyBlocksAreLimitedByStartingThem) {
  EXPECT_EQ(predict(copying(1 << 24), 1 << 19, 32).limiter(), Resource::dispatch);
}

TEST(KernelTime, OneBlockTooManyCostsARound) {
  EXPECT_NEAR(predict(computing(1e8), 265, 1024).seconds / predict(computing(1e8), 264, 1024).seconds, 1.5, 0.05);
}

TEST(KernelTime, AHeavyBlockCostsMoreAtTheEndThanAtTheStart) {
  KernelProfile early = computing(1e8), late = early;
  early.spread = late.spread = std::vector<GridPart>(16);
  early.spread.front().heaviest = late.spread.back().heaviest = 20;
  EXPECT_GT(predict(late, 10560).seconds, 1.15 * predict(early, 10560).seconds);
}

TEST(KernelTime, ReuseMissesWhenTheResidentWarpsOutgrowL1) {
  KernelProfile near = copying(1 << 24);
  near.counts.load_sectors *= 9;
  KernelProfile far = near;
  near.reuse[2] = far.reuse[6] = 8 * near.counts.store_sectors;
  EXPECT_GT(predict(far, 1056)[Resource::l2], 3 * predict(near, 1056)[Resource::l2]);
}

TEST(KernelTime, EveryCardGivesATimeOfAtLeastALaunch) {
  for (const Gpu& gpu : catalogue()) {
    for (const KernelProfile& profile :
         {copying(1 << 20), computing(1e6, &Counts::fp64_instructions), computing(1), KernelProfile{}}) {
      const Seconds seconds = predict(profile, 100, 256, gpu).seconds;
      EXPECT_TRUE(seconds >= host_costs.empty_kernel && seconds < 1) << gpu.id << ": " << seconds;
    }
  }
}

TEST(KernelTime, AnUnknownCardIsRefused) {
  EXPECT_THAT(test::error_of([] { predict(computing(1), 1, 32, Gpu{.name = "Mystery"}); }), test::HasSubstr("Mystery"));
}

TEST(LibraryCall, UsesTensorCoresWhereTheCardHasThem) {
  const auto speed_up = [](const Gpu& gpu) {
    return predict_library_call(gpu, 1e13, Precision::fp32, 1e8).seconds /
           predict_library_call(gpu, 1e13, Precision::fp16, 1e8).seconds;
  };
  EXPECT_NEAR(speed_up(h100), 16, 0.1);
  EXPECT_EQ(speed_up(find_gpu("p100")), 1);
  EXPECT_EQ(predict_library_call(h100, 1e9, Precision::fp32, 4e9).limiter(), Resource::dram);
}

TEST(FirstOrder, GainsOnlyWhatIsIdleWhateverTheLimit) {
  const auto timed = [](std::uint32_t blocks, Seconds seconds = 1) {
    return TimedLaunch{h100, {{blocks}, {1024}}, light, seconds};
  };
  EXPECT_LT(timed(8).on_whole_card(), 0.5);
  EXPECT_GT(timed(8).on_whole_card(), 8.0 / 132);
  EXPECT_EQ(timed(100).on_whole_card(), 1);  // enough to use up the memory's bandwidth
  EXPECT_EQ(timed(1, 2e-6).on_whole_card(), 2e-6);
  EXPECT_NEAR(timed(133).in_even_waves(), 0.5, 0.03);
  EXPECT_EQ(timed(264).in_even_waves(), 1);
}

TEST(HostCosts, PinningDoesNotPayForOneCopy) {
  const Seconds pageable = copy_seconds(h100, Direction::to_device, MemoryKind::pageable, 1e8);
  const Seconds pinned = copy_seconds(h100, Direction::to_device, MemoryKind::pinned, 1e8);
  EXPECT_LT(pinned, pageable / 2);
  EXPECT_GT(pinned + allocation_seconds(MemoryKind::pinned, 1e8), pageable);
}

}  // namespace
}  // namespace warpgauge
