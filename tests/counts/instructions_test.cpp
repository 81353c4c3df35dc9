#include "counts/rig/rig.hpp"

namespace warpgauge::test {
namespace {

std::vector<MathKind> costly_in(const std::string& kernel, int n = 1) {
  std::vector<MathKind> kinds;
  for (const CostlyMath& math : Trial{.kernel = kernel, .n = n}.profile().costly_math) kinds.push_back(math.kind);
  return kinds;
}

// For sm_90 ptxas makes 13 instructions of it, where the PTX has 14.
TEST(Instructions, AddressArithmeticIsFolded) {
  const Trial trial{"copy"};
  EXPECT_EQ(trial.counts().warp_instructions, 13 * trial.warps());
}

TEST(Instructions, FlopsAreCountedByPrecision) {
  const Counts single = Trial{.kernel = "compute", .n = 64}.counts();
  EXPECT_EQ(single.fp32_flops, 2 * 64 * 1024);
  EXPECT_EQ(single.fp32_instructions, 64 * 32);
  EXPECT_EQ(single.fp64_flops, 0);
  const Counts wide = Trial{"double_literal"}.counts();
  EXPECT_EQ(wide.fp64_flops, 3 * 16 * 1024);
  EXPECT_EQ(wide.convert64_instructions, 2 * 16 * 32);
}

TEST(Instructions, ActiveLanesFallWithDivergence) {
  const Counts full = Trial{.kernel = "compute", .n = 1000}.counts();
  const Counts lone = Trial{.kernel = "compute_in_one_lane", .n = 1000}.counts();
  EXPECT_EQ(full.thread_instructions, 32 * full.warp_instructions);
  EXPECT_LT(lone.thread_instructions, 2 * lone.warp_instructions);
}

TEST(Instructions, LinesAreTheUsersAndAddUp) {
  const KernelProfile profile = Trial{.kernel = "shuffle_from_header", .n = 1}.profile();
  double total = 0;
  for (const LineCounts& line : profile.lines) {
    EXPECT_NE(text_at(line.location), "") << line.location.file;
    total += line.counts.warp_instructions;
  }
  EXPECT_EQ(total, profile.counts.warp_instructions);
}

TEST(Chains, IndependentLoadsAreOneWait) {
  EXPECT_EQ((Trial{.kernel = "load_together", .n = 1024}.counts().chain_global_waits), 32);
  EXPECT_EQ(Trial{"load_dependently"}.counts().chain_global_waits, 3 * 32);
  EXPECT_EQ((Trial{.kernel = "sum_in_turn", .n = 10 * 1024}.counts().chain_global_waits), 10 * 32);
}

TEST(Chains, ALoadBeforeALoopIsWaitedForOnce) {
  const Counts counts = Trial{.kernel = "compute", .n = 800}.counts();
  EXPECT_EQ(counts.chain_global_waits, 32);
  EXPECT_GE(counts.chain_steps, 800 * 32);
}

TEST(CostlyMath, DoublesBetweenFloatsAreStray) {
  EXPECT_THAT(costly_in("double_literal"), testing::Contains(MathKind::stray_double));
  EXPECT_THAT(costly_in("double_counter"), testing::Contains(MathKind::stray_double));
  EXPECT_THAT(costly_in("double_function"), testing::Contains(MathKind::stray_double));
}

TEST(CostlyMath, DoublesThatAreKeptAreMeant) {
  EXPECT_THAT(costly_in("honest_doubles"), Not(testing::Contains(MathKind::stray_double)));
  EXPECT_THAT(costly_in("double_total", 9), testing::IsEmpty());
  EXPECT_THAT(costly_in("float_literal"), testing::IsEmpty());
}

TEST(CostlyMath, LibraryFunctionsAreRecognised) {
  EXPECT_THAT(costly_in("power"), testing::ElementsAre(MathKind::power));
  EXPECT_THAT(costly_in("remainders"), testing::ElementsAre(MathKind::integer_division));
  EXPECT_THAT(costly_in("sine"), testing::ElementsAre(MathKind::accurate_function));
  EXPECT_THAT(costly_in("sine", 1'000'000), testing::ElementsAre(MathKind::large_angle, MathKind::accurate_function));
  EXPECT_THAT(costly_in("quick_sine", 1'000'000), testing::IsEmpty());
}

TEST(Averaging, WeighsEveryLaunchAlike) {
  KernelProfile mean = Trial{.kernel = "sine", .n = 1}.profile();
  const KernelProfile small = mean, large = Trial{.kernel = "sine", .n = 1'000'000}.profile();
  mean.average_in(small, 1);
  mean.average_in(small, 2);
  mean.average_in(large, 3);
  EXPECT_DOUBLE_EQ(mean.counts.warp_instructions,
                   0.75 * small.counts.warp_instructions + 0.25 * large.counts.warp_instructions);
  ASSERT_EQ(mean.costly_math.size(), 2);
  EXPECT_EQ(mean.costly_math[0].location, large.costly_math[0].location);
  EXPECT_DOUBLE_EQ(mean.costly_math[0].excess.warp_instructions, large.costly_math[0].excess.warp_instructions / 4);
  double total = 0;
  for (const LineCounts& line : mean.lines) total += line.counts.warp_instructions;
  EXPECT_NEAR(total, mean.counts.warp_instructions, 2);
}

}  // namespace
}  // namespace warpgauge::test
