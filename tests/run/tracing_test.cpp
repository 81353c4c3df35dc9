#include <sstream>

#include "run/either_device.hpp"

namespace warpgauge::test {
namespace {

ON_EITHER_DEVICE(Tracing);

const Range& range(const Record& record, const std::string& name) {
  return record.ranges.at(std::ranges::find(record.ranges, name, &Range::name) - record.ranges.begin());
}

TEST_P(Tracing, SourceIsBuiltAndItsCopiesOutweighItsKernel) {
  const auto [captured, record] = run_and_read(GetParam(), {source_path("examples/elementwise.cu")});
  EXPECT_THAT(captured.output, HasSubstr("PASS"));
  EXPECT_EQ(record.origin, GetParam() == Device::gpu ? Origin::measured : Origin::emulated);
  EXPECT_THAT(record.program.nvcc_flags, testing::Contains("-lineinfo"));
  EXPECT_NE(record.software.toolkit, "");
  EXPECT_GT(record.time[Phase::copies], 10 * record.time[Phase::kernels]);
  EXPECT_THAT(finding_ids(record), testing::UnorderedElementsAre("startup", "transfer-bound"));
  EXPECT_THAT(source_of(record, finding(record, "transfer-bound")), HasSubstr("cudaMemcpy"));
  EXPECT_THAT(quoted_line(record.sources, kernel(record, "combine").launched_at), HasSubstr("combine<<<"));
  EXPECT_THAT(kernel(record, "combine").builds, testing::SizeIs(testing::Ge(4)));
  EXPECT_EQ(record.memory.peak_device_bytes, 3ULL * 8 * 60000 * 512);
}

TEST_P(Tracing, GraphKernelsCountOnceForEachReplay) {
  const auto [captured, record] = run("features", "graph");
  EXPECT_EQ(captured.output, "12\n");
  EXPECT_EQ(kernel(record, "other_work").launches, 12);
  EXPECT_EQ(kernel(record, "other_work").groups.at(0).graph_launches, 12);
  EXPECT_FALSE(record.partial) << captured.errors;
}

TEST_P(Tracing, OverlapBetweenStreamsCountsOnce) {
  const Record record = run("features", "two_streams", {"--no-counts"}).record;
  EXPECT_LT(record.time[Phase::kernels], 0.7 * kernel(record, "work").total_seconds());
}

TEST_P(Tracing, EveryThreadIsFollowed) {
  const Record record = run("features", "threads").record;
  EXPECT_EQ(kernel(record, "other_work").launches, 10'000);
  EXPECT_EQ(std::ranges::find(record.calls, "cudaStreamSynchronize", &CallGroup::name)->count, 4);
}

TEST_P(Tracing, RangesHoldTheWorkIssuedInsideThem) {
  const Record record = run("features", "ranges").record;
  EXPECT_EQ(range(record, "step").count, 3);
  EXPECT_EQ(range(record, "step").launches, 9);
  EXPECT_EQ(range(record, "step/update").launches, 6);
  EXPECT_NEAR(range(record, "step/update").kernel_seconds, kernel(record, "other_work").total_seconds(), 1e-9);
}

TEST_P(Tracing, RangeNarrowsKernelsAndTime) {
  const Record record = run("features", "ranges", {"--range", "update"}).record;
  ASSERT_EQ(record.kernels.size(), 1);
  EXPECT_EQ(kernel(record, "other_work").launches, 6);
  EXPECT_EQ(record.time[Phase::startup], 0);
}

TEST_P(Tracing, KernelNarrowsTheTable) {
  const Record record = run("features", "ranges", {"--kernel", "oth*"}).record;
  ASSERT_EQ(record.kernels.size(), 1);
  EXPECT_EQ(record.kernels[0].name, "other_work");
}

TEST_P(Tracing, DelayAndDurationCutOutAWindow) {
  const auto [captured, record] = run("features", "spaced_out", {"--delay", "2.5", "--duration", "2"});
  ASSERT_EQ(record.kernels.size(), 1);
  EXPECT_EQ(record.kernels[0].name, "other_work");
  EXPECT_NEAR(record.time.wall(), 2, 1e-6);
  EXPECT_FALSE(record.partial) << captured.errors;
}

TEST_P(Tracing, CountsFollowMemoryVariablesAndStructsAndLeaveResultsAlone) {
  const auto [captured, record] = run("features", "timed_gather");
  const Counts counts = kernel(record, "gather").counts.value();
  constexpr double warps = (1 << 18) / 32.0;
  EXPECT_NEAR(counts.store_sectors, 32 * warps, warps);
  EXPECT_NEAR(counts.fp32_flops, 401 * 32 * warps, 32 * warps);
  EXPECT_NEAR(std::stod(captured.output.substr(captured.output.rfind(' '))), 500 * (1 - std::pow(0.999, 200)) + 1,
              1e-3);
}

TEST_P(Tracing, TheProgramsOwnClocksDoNotSeeUs) {
  const auto [captured, record] = run("features", "timed_gather");
  const Seconds ours = record.emulation ? record.emulation->wall_seconds : record.time[Phase::warpgauge];
  double events = 0, wall = 0, cpu = 0;
  std::istringstream(captured.output) >> events >> wall >> cpu;
  EXPECT_GE(events, 0.9 * kernel(record, "gather").seconds);
  for (const double seen : {events, wall, cpu}) EXPECT_LT(seen, ours / 4) << captured.output;
}

TEST_P(Tracing, TheShapeWithTheTimeHasCountsAndResources) {
  const LaunchGroup group = kernel(run("features", "warm_up").record, "indexed").groups.at(0);
  EXPECT_EQ(group.shape.grid.x, 300);
  EXPECT_EQ(group.resources.local_bytes, 256);
  EXPECT_GT(group.profile.value().counts.local_bytes, 0);
}

TEST_P(Tracing, ADebugBuildIsNamed) {
  const Record record =
      run_and_read(GetParam(), {source_path("tests/programs/pacing.cu"), "--nvcc-flags=-G", "--", "tiny_launches"})
          .record;
  EXPECT_TRUE(kernel(record, "work").debug_build);
  EXPECT_GT(finding(record, "debug-build").saves_seconds, 0);
}

}  // namespace
}  // namespace warpgauge::test
