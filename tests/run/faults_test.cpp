#include "run/either_device.hpp"

namespace warpgauge::test {
namespace {

ON_EITHER_DEVICE(Faults);

TEST_P(Faults, ABlockThatIsTooLargeNamesTheLimitAndTheLine) {
  const Record record = run("faults", "too_many_threads").record;
  const Finding& failed = record.findings.at(0);
  EXPECT_EQ(failed.id, "launch-failed");
  EXPECT_EQ(failed.kernel, "work");
  EXPECT_THAT(failed.evidence, HasSubstr("1,536 threads a block is 512 over the card's limit of 1,024"));
  EXPECT_THAT(source_of(record, failed), HasSubstr("work<<<1, 1536>>>"));
}

TEST_P(Faults, AFailureIsSeenAfterThousandsOfGoodLaunches) {
  const Record record = run("faults", "after_many_launches").record;
  EXPECT_THAT(finding(record, "launch-failed").evidence, HasSubstr("1,536 threads a block"));
  EXPECT_EQ(kernel(record, "work").launches, 6000);
}

TEST_P(Faults, TooMuchSharedMemoryNamesTheCallThatAllowsIt) {
  const Record record = run("faults", "too_much_shared").record;
  EXPECT_THAT(finding(record, "launch-failed").evidence, HasSubstr("10,848 over"));
  EXPECT_THAT(finding(record, "launch-failed").fix, HasSubstr("cudaFuncAttributeMaxDynamicSharedMemorySize, 60000"));
}

TEST_P(Faults, LaunchBoundsAreNamed) {
  const Record record = run("faults", "over_bounds").record;
  EXPECT_THAT(finding(record, "launch-failed").evidence, HasSubstr("__launch_bounds__ limit of 128"));
}

TEST_P(Faults, AFailedAllocationGivesTheSizes) {
  const Record record = run("faults", "out_of_memory").record;
  EXPECT_THAT(record.findings.at(0).evidence,
              HasSubstr("cudaMalloc failed (cudaErrorMemoryAllocation): it asked for 4.40 TB"));
}

TEST_P(Faults, ACrashedKernelIsReportedOnce) {
  const Record record = run("faults", "kernel_crash").record;
  EXPECT_EQ(std::ranges::count(finding_ids(record), "launch-failed"), 1);
  EXPECT_EQ(finding(record, "launch-failed").kernel, "misaligned");
}

TEST_P(Faults, AnOverrunNamesItsLine) {
  const Record record = run("faults", "out_of_bounds").record;
  EXPECT_EQ(finding(record, "out-of-bounds").kernel, "overrun");
  EXPECT_THAT(source_of(record, finding(record, "out-of-bounds")), HasSubstr("void overrun"));
}

TEST_P(Faults, AMissingBarrierIsARace) {
  EXPECT_EQ(finding(run("faults", "race").record, "shared-race").kernel, "reverse");
}

TEST_P(Faults, AClockReadBeforeTheKernelEndsNamesItsLine) {
  const Record record = run("pacing", "early_clock").record;
  EXPECT_THAT(source_of(record, finding(record, "unsynchronized-timing")), HasSubstr("steady_clock::now()"));
  EXPECT_GT(record.early_clock_reads.at(0).true_seconds, record.early_clock_reads.at(0).read_seconds);
}

}  // namespace
}  // namespace warpgauge::test
