#include <csignal>
#include <sstream>

#include "emulate.hpp"

namespace warpgauge::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;

Emulated passing(const std::string& name, const std::vector<std::string>& options = {}) {
  Emulated run = run_scenario(name, options);
  EXPECT_THAT(run.output, testing::EndsWith("PASS\n")) << run.errors;
  EXPECT_EQ(run.exit.code, 0);
  EXPECT_FALSE(run.record.partial);
  return run;
}

auto has_fault(const char* id, const char* evidence) {
  return Contains(AllOf(Field(&KernelFault::id, id), Field(&KernelFault::evidence, HasSubstr(evidence))));
}

class Scenario : public testing::TestWithParam<const char*> {};

TEST_P(Scenario, PassesItsOwnChecks) { passing(GetParam()); }

INSTANTIATE_TEST_SUITE_P(StandIn, Scenario,
                         testing::Values("variables", "boxes", "host_memory", "bad_pointers", "pools", "heap",
                                         "untouched_memory", "polling", "busy_waiting", "overlap", "copy_engines",
                                         "callbacks", "threads", "child_of_fork", "per_thread_default_stream",
                                         "capture_mistakes", "explicit_nodes", "graph_memory", "cooperative_launch",
                                         "empty_grid_under_cuda12", "batches", "narrow_types", "level1",
                                         "device_factors", "thrust_and_curand"),
                         [](const auto& scenario) { return scenario.param; });

TEST(StandIn, ReportsTheChosenCard) {
  EXPECT_EQ(passing("properties", {"--gpu", "rtx-4090"}).output, "GeForce RTX 4090|8.9|128|24576|1024\nPASS\n");
  EXPECT_EQ(passing("properties", {"--gpu", "gt-330m"}).output, "GeForce GT 330M|1.2|6|256|512\nPASS\n");
}

TEST(StandIn, RunsOutOfMemoryOnAnOldCardAndGoesOn) {
  const Emulated run = passing("out_of_memory", {"--gpu", "gt-330m"});
  EXPECT_THAT(run.record.failures, Contains(AllOf(Field(&Failure::error, "cudaErrorMemoryAllocation"),
                                                  Field(&Failure::requested_bytes, 200 << 20))));
  EXPECT_THAT(run.faults("append"), Contains(Field(&KernelFault::id, "out-of-bounds")));
}

TEST(StandIn, RecordsRefusedLaunches) {
  const Emulated run = passing("launch_limits");
  const auto too_wide = [](const Failure& failure) { return failure.launch && failure.launch->shape.block.x == 1025; };
  EXPECT_EQ(std::ranges::count_if(run.record.failures, too_wide), 1);
  EXPECT_EQ(run.kernel("reverse").launches, 1);
  EXPECT_GT(run.kernel("reverse").registers, 0);
}

TEST(StandIn, EveryClockReadsThePredictedTime) {
  const Emulated run = passing("clocks");
  const double predicted = run.kernel("grind").seconds;
  double by_events = 0, by_host = 0, by_card = 0;
  std::istringstream(run.output) >> by_events >> by_host >> by_card;
  EXPECT_EQ(run.record.origin, Origin::emulated);
  for (const double seconds : {by_events, by_host, by_card}) EXPECT_NEAR(seconds, predicted, 0.3 * predicted);
}

TEST(StandIn, CountsLaunchesFromGraphs) {
  const Emulated run = passing("capture_and_update");
  EXPECT_EQ(run.kernel("append").launches, 8);
  EXPECT_EQ(run.kernel("append").groups.front().graph_launches, 4);
}

// Only the launches after the last report at a power of two do any arithmetic.
TEST(StandIn, CountsAreTheMeanOfAllLaunches) {
  const Emulated run = passing("many_launches");
  EXPECT_EQ(run.kernel("grind").launches, 3000);
  const double flops = 2 * 4000 * 32 * (3000 - 2048) / 3000.0;
  EXPECT_NEAR(run.kernel("grind").counts.value().fp32_flops, flops, 0.01 * flops);
  EXPECT_FALSE(run.record.emulation->results_void);
}

TEST(StandIn, SamplingScalesCountsAndVoidsResults) {
  const Emulated run = passing("huge_launches", {"--sample"});
  const LaunchGroup& group = run.kernel("grind").groups.front();
  EXPECT_TRUE(run.record.emulation->results_void);
  EXPECT_EQ(group.launches(), 6);
  EXPECT_THAT(group.sampled_launches, ElementsAre(1, 2, 4));
  EXPECT_NEAR(group.profile.value().counts.fp32_flops / 2000, 1 << 30, 1 << 24);
}

TEST(StandIn, LibraryCallsHaveFlopsAndTimes) {
  const Emulated run = passing("gemm");
  const Kernel &single = run.kernel("cublasSgemm"), &wide = run.kernel("cublasDgemm");
  EXPECT_TRUE(single.library);
  EXPECT_EQ(single.launches, 4);
  EXPECT_GT(single.seconds, 0);
  EXPECT_DOUBLE_EQ(single.counts.value().fp32_flops, 2.0 * 261 * 389 * 259);
  EXPECT_DOUBLE_EQ(wide.counts.value().dram_write_bytes, 8.0 * 261 * 389);
}

TEST(StandIn, KernelsPrintWhenTheHostWaits) { EXPECT_EQ(passing("printing").output, "launched\na b 2.5 -3\nPASS\n"); }

TEST(StandIn, ReportsWhatKernelsDidWrong) {
  const Emulated asserted = passing("assertion");
  EXPECT_THAT(asserted.errors, HasSubstr("Assertion `value > 0` failed."));
  EXPECT_THAT(asserted.faults("insist"), has_fault("launch-failed", "value > 0"));
  EXPECT_THAT(passing("deadlock").faults("jam"), has_fault("launch-failed", "bar.sync"));
  EXPECT_THAT(passing("small_overrun").faults("append"), has_fault("out-of-bounds", "120"));
  EXPECT_THAT(passing("short_operand").faults("cublasSaxpy"), has_fault("out-of-bounds", "ends after 40"));
}

TEST(StandIn, InterruptEndsAnEndlessKernelWithAPartialRecord) {
  const Emulated run = run_scenario("deaf_and_endless");
  EXPECT_TRUE(run.record.partial);
  EXPECT_EQ(run.record.program.exit_code, 128 + SIGINT);
  EXPECT_EQ(run.kernel("append").launches, 1);
}

TEST(StandIn, StopsAtACallThatItDoesNotCover) {
  const Emulated run = run_scenario("uncovered_call");
  EXPECT_EQ(run.exit.code, 2);
  EXPECT_EQ(run.output, "");
  EXPECT_THAT(run.errors, HasSubstr("does not cover cudaIpcGetMemHandle"));
  EXPECT_THAT(run.errors, HasSubstr("kernels.cu:"));
}

TEST(StandIn, TellsAUserOfTheDriverThatItNeedsAGpu) {
  const Emulated run = run_scenario("driver_call");
  EXPECT_EQ(run.exit.code, 2);
  EXPECT_THAT(run.errors, HasSubstr("cuInit, needs the NVIDIA driver"));
}

}  // namespace
}  // namespace warpgauge::test
