#include <csignal>

#include "run/either_device.hpp"

namespace warpgauge::test {
namespace {

ON_EITHER_DEVICE(Endings);

void expect_partial(const Outcome& outcome, int status, const std::string& reason) {
  EXPECT_EQ(outcome.captured.exit.code, status);
  EXPECT_EQ(outcome.record.program.exit_code, status);
  EXPECT_TRUE(outcome.record.partial);
  EXPECT_THAT(outcome.captured.errors, HasSubstr("Partial record. " + reason));
}

TEST_P(Endings, ACrashKeepsWhatRanBefore) {
  const Outcome outcome = run("endings", "crash");
  expect_partial(outcome, 128 + SIGSEGV, "The program was ended by signal 11");
  EXPECT_EQ(kernel(outcome.record, "work").launches, 1);
}

TEST_P(Endings, ExitWithoutHandlersKeepsWhatRanBefore) {
  const Outcome outcome = run("endings", "exit_at_once");
  expect_partial(outcome, 7, "The program ended through _exit");
  EXPECT_EQ(kernel(outcome.record, "work").launches, 1);
}

TEST_P(Endings, AnInterruptReachesTheProgramAndKeepsWhatRanBefore) {
  const Outcome outcome = run("endings", "interrupted");
  expect_partial(outcome, 128 + SIGINT, "The run was interrupted");
  EXPECT_EQ(kernel(outcome.record, "work").launches, 1);
}

TEST_P(Endings, AFailingStatusIsPassedOnAndTheRecordIsWhole) {
  const Outcome outcome = run("endings", "fail");
  EXPECT_EQ(outcome.captured.exit.code, 3);
  EXPECT_FALSE(outcome.record.partial) << outcome.captured.errors;
}

TEST_P(Endings, ResettingTheDeviceLosesNothing) {
  const Outcome outcome = run("endings", "reset");
  EXPECT_EQ(kernel(outcome.record, "work").launches, 2);
  EXPECT_FALSE(outcome.record.partial) << outcome.captured.errors;
}

TEST_P(Endings, AKernelThatNobodyWaitsForIsStillTimed) {
  EXPECT_GT(kernel(run("endings", "leave_running").record, "work").seconds, 1e-3);
}

TEST_P(Endings, ChildProcessesAreIncluded) {
  const Outcome outcome = run("endings", "children");
  EXPECT_EQ(outcome.record.program.processes, 3);
  EXPECT_EQ(kernel(outcome.record, "work").launches, 3);
  EXPECT_FALSE(outcome.record.partial) << outcome.captured.errors;
}

TEST_P(Endings, ProgramsThatAScriptStartsAreIncluded) {
  const Outcome outcome = run_and_read(
      GetParam(),
      {"--", "sh", "-c", "for i in 1 2 3 4 5 6 7 8 9 10; do \"$0\" fail; done", test_program("endings", GetParam())});
  EXPECT_EQ(outcome.record.program.processes, 10);
  EXPECT_EQ(kernel(outcome.record, "work").launches, 10);
}

TEST_P(Endings, AProgramWithoutCudaKeepsItsStreamsAndStatus) {
  const Outcome outcome = run_and_read(GetParam(), {"--", "sh", "-c", "echo out; echo err >&2; exit 5"});
  expect_partial(outcome, 5, "The program never used CUDA");
  EXPECT_EQ(outcome.captured.output, "out\n");
  EXPECT_THAT(outcome.captured.errors, testing::StartsWith("err\n"));
}

}  // namespace
}  // namespace warpgauge::test
