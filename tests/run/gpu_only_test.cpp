#include "support/records.hpp"

namespace warpgauge::test {
namespace {

using TracerOnGpu = OnGpu;

Outcome run(const std::string& program, const std::string& scenario, std::vector<std::string> options = {}) {
  options.insert(options.end(), {test_program(program, Device::gpu), "--", scenario});
  return run_and_read(Device::gpu, options);
}

TEST_F(TracerOnGpu, TheRecordNamesTheCardAndTheSoftware) {
  const Record record = run("pacing", "queued").record;
  EXPECT_GT(record.gpus.at(0).bandwidth, 1e10);
  EXPECT_THAT(record.software.driver, testing::MatchesRegex("[0-9]+\\.[0-9.]+"));
  EXPECT_THAT(record.software.cupti, testing::MatchesRegex("1[23]\\.[0-9]"));
  EXPECT_GT(record.time[Phase::startup], 0.01);
  EXPECT_GT(record.time[Phase::warpgauge], 0);
}

TEST_F(TracerOnGpu, ALaunchOfTwoSecondsIsTooLong) {
  EXPECT_EQ(finding(run("faults", "long_kernel").record, "long-kernel").kernel, "spin");
}

TEST_F(TracerOnGpu, ACrashWithWorkInFlightKeepsWhatHadFinished) {
  const Record record = run("endings", "crash_while_busy", {"--no-counts"}).record;
  EXPECT_GT(kernel(record, "work").total_seconds(), 0.5);
  EXPECT_THAT(record.notes, testing::Contains(HasSubstr("There is no time for")));
}

TEST_F(TracerOnGpu, SamplingCannotDeadlock) {
  const Record record = run("features", "handshake").record;
  EXPECT_EQ(kernel(record, "await_flag").launches, 2);
  EXPECT_LT(record.time.wall(), 10);
}

TEST_F(TracerOnGpu, LaterLaunchesAreSampledToo) {
  const Record record = run("features", "warm_up").record;
  EXPECT_THAT(kernel(record, "indexed").groups.at(0).sampled_launches, testing::ElementsAre(1, 2, 16));
}

TEST_F(TracerOnGpu, NoCountsMeansNoSampling) {
  EXPECT_FALSE(kernel(run("features", "warm_up", {"--no-counts"}).record, "indexed").counts);
}

TEST_F(TracerOnGpu, AKernelWithoutPtxKeepsItsTimeAndSaysWhy) {
  const Record record =
      run_and_read(Device::gpu, {source_path("tests/programs/pacing.cu"), "--nvcc-flags=-arch=native", "--", "queued"})
          .record;
  EXPECT_GT(kernel(record, "work").seconds, 0);
  EXPECT_THAT(kernel(record, "work").groups.at(0).why_no_profile, HasSubstr("no PTX"));
}

TEST_F(TracerOnGpu, CompilingPtxAtLoadIsNamed) {
  const Record record = run_and_read(Device::gpu, {"--", "env", "CUDA_FORCE_PTX_JIT=1", "CUDA_CACHE_DISABLE=1",
                                                   test_program("pacing", Device::gpu), "queued"})
                            .record;
  EXPECT_THAT(finding(record, "jit-compile").fix, HasSubstr("-arch=sm_"));
}

TEST_F(TracerOnGpu, AnotherProfilerIsNamedAsTheCause) {
  const std::string extras = toolkit_path() / "extras/CUPTI";
  const std::string flags = quote_words({"-lcupti", "-I" + extras + "/include", "-L" + extras + "/lib64"});
  const Outcome outcome =
      run_and_read(Device::gpu, {source_path("tests/programs/other_profiler.cu"), "--nvcc-flags=" + flags});
  EXPECT_EQ(outcome.captured.exit.code, 2);
  EXPECT_THAT(outcome.captured.errors, HasSubstr("error: Nothing was traced: another profiler holds CUPTI"));
}

TEST_F(TracerOnGpu, PyTorchIsTracedDownToItsPythonLines) {
  const auto [captured, record] = run_and_read(Device::gpu, {"--", "python3", source_path("tests/programs/train.py")});
  ASSERT_EQ(captured.exit.code, 0) << captured.errors;
  EXPECT_FALSE(record.partial) << captured.errors;
  EXPECT_TRUE(record.kernels.at(0).library);
  EXPECT_EQ(record.ranges.size(), 2);
  for (const Range& range : record.ranges) EXPECT_GE(range.launches, 24) << range.name;
  EXPECT_EQ(std::ranges::count(record.findings, true, &Finding::fault), 1) << captured.errors;
  EXPECT_THAT(source_of(record, finding(record, "unsynchronized-timing")), HasSubstr("perf_counter() - start"));
  EXPECT_THAT(quoted_line(record.sources, record.pacing.readbacks.heaviest_at), HasSubstr(".item()"));
}

}  // namespace
}  // namespace warpgauge::test
