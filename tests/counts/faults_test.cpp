#include "counts/rig/rig.hpp"

namespace warpgauge::test {
namespace {

std::vector<KernelFault> faults_of(const std::string& kernel, int n) {
  return Trial{.kernel = kernel, .n = n}.run().faults;
}

TEST(Races, AMissingBarrierIsFoundAtTheRead) {
  const std::vector<KernelFault> faults = faults_of("reverse_without_barrier", 256);
  ASSERT_EQ(faults.size(), 1);
  EXPECT_EQ(faults[0].id, "shared-race");
  EXPECT_THAT(text_at(faults[0].location), HasSubstr("= words["));
  EXPECT_THAT(faults[0].evidence, HasSubstr("kernels.cu:" + std::to_string(faults[0].location.line - 1)));
}

TEST(Races, SoIsAWriteThatComesTooSoonAfterARead) {
  EXPECT_THAT(faults_of("overwrite_too_soon", 1), testing::IsEmpty());
  EXPECT_EQ(faults_of("overwrite_too_soon", 2).at(0).id, "shared-race");
}

TEST(Races, ABarrierOrdersOnlyTheWarpsThatMeetAtIt) {
  EXPECT_THAT(faults_of("meet_in_pairs", 32), testing::IsEmpty());
  EXPECT_EQ(faults_of("meet_in_pairs", 64).at(0).id, "shared-race");
}

TEST(Races, CorrectCodeHasNone) {
  for (const char* kernel : {"share_words_by_bytes", "raise_flag", "add_in_shared", "shared_doubles"}) {
    EXPECT_THAT(faults_of(kernel, 1), testing::IsEmpty()) << kernel;
  }
  EXPECT_THAT((Trial{"reverse_without_barrier", {{4}, {32}}, 32}.run().faults), testing::IsEmpty());
}

TEST(Faults, OutOfBoundsNamesTheThreadAndTheAllocation) {
  const CountedLaunch launch = Trial{.kernel = "read_shifted", .n = 1, .floats = 1024}.run();
  ASSERT_EQ(launch.faults.size(), 1);
  EXPECT_EQ(launch.faults[0].id, "out-of-bounds");
  EXPECT_EQ(launch.faults[0].evidence, "Thread 255 of block 3 read just past the end of an allocation of 4,096 bytes.");
  EXPECT_THAT(text_at(launch.faults[0].location), HasSubstr("read_shifted"));
  EXPECT_TRUE(launch.profile);
}

TEST(Faults, ATrapLeavesNoCounts) {
  const CountedLaunch launch = Trial{.kernel = "trap_if_asked", .n = 300}.run();
  EXPECT_EQ(launch.faults.at(0).id, "launch-failed");
  EXPECT_THAT(launch.faults.at(0).evidence, HasSubstr("Thread 44 of block 1"));
  EXPECT_FALSE(launch.profile);
  EXPECT_NE(launch.why_no_profile, "");
}

}  // namespace
}  // namespace warpgauge::test
