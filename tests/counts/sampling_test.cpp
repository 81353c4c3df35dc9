#include <numeric>

#include "counts/block_order.hpp"
#include "counts/rig/rig.hpp"

namespace warpgauge::test {
namespace {

using counts::BlockOrder;

// Long enough for dozens of short blocks on a busy machine, and far too short for the grids here.
constexpr Seconds budget = 0.25;

TEST(BlockOrder, TakesEveryInnerBlockOnce) {
  for (const Dim3& grid : {Dim3{3}, {4}, {97}, {1024}, {1, 45}, {6, 10}, {15, 7, 3}, {2, 2}}) {
    std::vector<std::uint64_t> inner(grid.volume() - 2);
    std::iota(inner.begin(), inner.end(), 1);
    EXPECT_EQ(BlockOrder(grid).take(1 << 20), inner) << grid.x;
  }
  EXPECT_EQ(BlockOrder({2}).remaining(), 0);
}

TEST(BlockOrder, WeighsHalvesPeriodsAndRowsEvenly) {
  for (const Dim3& grid : {Dim3{1024}, {60000}, {96, 270}, {128, 128}}) {
    const std::vector<std::uint64_t> blocks = BlockOrder(grid).take(32);
    const auto count = [&](auto holds) { return std::ranges::count_if(blocks, holds); };
    EXPECT_EQ(count([&](std::uint64_t block) { return block < grid.volume() / 2; }), 16);
    EXPECT_EQ(count([&](std::uint64_t block) { return block % 4 == 1; }), 8);
    EXPECT_NEAR(count([&](std::uint64_t block) { return block < grid.volume() / 4; }), 8, 2);
    EXPECT_NEAR(count([&](std::uint64_t block) { return block % grid.x < grid.x / 4; }), 8, 2);
  }
}

TEST(Sampling, ASmallLaunchRunsWhole) {
  const CountedLaunch launch = Trial{.kernel = "copy", .budget = 60}.run();
  EXPECT_EQ(launch.result.blocks_completed, 4);
  EXPECT_EQ(launch.profile->sampled_fraction, 1);
  EXPECT_EQ(launch.profile->counts.load_sectors, 128);
}

TEST(Sampling, BlocksThatWaitForEarlierOnesRunInOrder) {
  EXPECT_EQ((Trial{.kernel = "pass_baton", .shape = {{50}, {32}}, .budget = 60}.run().result.blocks_completed), 50);
}

TEST(Sampling, CountsScaleToTheGrid) {
  const Trial trial{"compute", {{20000}, {64}}, 100'000, 20000 * 64, budget};
  const CountedLaunch launch = trial.run();
  EXPECT_FALSE(launch.result.cancelled);
  EXPECT_LT(launch.profile->sampled_fraction, 0.5);
  EXPECT_EQ(launch.profile->counts.load_sectors, 4 * trial.warps());
  EXPECT_EQ(launch.profile->counts.dram_read_bytes, 128 * trial.warps());
}

TEST(Sampling, HalvesThatDifferAreBothSeen) {
  const KernelProfile profile = Trial{"compute_in_late_half", {{40000}, {64}}, 100'000, 40000 * 64, budget}.profile();
  EXPECT_NEAR(profile.counts.fp32_flops / (2e5 * 64 * 20000), 1, 0.01);
  EXPECT_LT(profile.spread.front().heaviest, 0.1);
  EXPECT_NEAR(profile.spread.back().heaviest, 2, 0.1);
}

TEST(Sampling, TheFirstBlockStandsOnlyForItself) {
  const Trial trial{"compute_in_first_block", {{100'000}, {32}}, 400'000, 3'200'000, budget};
  EXPECT_EQ(trial.counts().fp32_flops, 2 * 32 * 400'000);
}

TEST(Sampling, ALightFirstBlockIsNoPromiseThatAllWillFit) {
  const Trial trial{"compute_in_late_half", {{400}, {64}}, 400'000, 0, budget};
  EXPECT_NEAR(trial.counts().fp32_flops / (8e5 * 64 * 200), 1, 0.01);
}

TEST(Sampling, SharedDataIsNotScaledUp) {
  constexpr int width = 1024, rows = 8192, table = 50'000;
  const Counts stencil = Trial{"stencil", {{width / 32, rows - 2}, {32}}, width, width * rows, budget}.counts();
  EXPECT_NEAR(stencil.dram_read_bytes / (4.0 * width * rows), 1, 0.01);
  const Counts lookups = Trial{"read_table", {{32768}, {256}}, table, 32768 * 256, budget}.counts();
  EXPECT_NEAR(lookups.dram_read_bytes / (4.0 * table), 1.2, 0.25);
}

TEST(Sampling, OnlyAHotSpotThatBlocksShareIsScaledUp) {
  Trial trial{"add_floats", {{32768}, {256}}, 1, 32768 * 256, budget};
  EXPECT_NEAR(trial.profile().atomic_hot_spot.passes / (32 * trial.warps()), 1, 0.01);
  trial.kernel = "add_to_own_block";
  EXPECT_EQ(trial.profile().atomic_hot_spot.passes, 256);
}

TEST(Sampling, ABlockThatIsTooLongSaysSo) {
  const CountedLaunch launch = Trial{.kernel = "compute", .n = 2'000'000'000, .budget = 0.02}.run();
  EXPECT_FALSE(launch.profile);
  EXPECT_EQ(launch.why_no_profile, "emulating one block takes longer than the 20.0 ms allowed");
}

}  // namespace
}  // namespace warpgauge::test
