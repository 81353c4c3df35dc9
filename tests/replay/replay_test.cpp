// The same expectations hold for traces recorded on an H100, which are replayed everywhere, and for live runs.
// With WARPGAUGE_RECORD_TRACES=FOLDER, the live runs also save their traces there.

#include "replay/trace.hpp"
#include "support/records.hpp"

namespace warpgauge::test {
namespace {

struct Case {
  std::string program, scenario;
  std::vector<std::string> found, absent;
};

void PrintTo(const Case& given, std::ostream* out) { *out << given.scenario; }

const std::vector<Case> cases = {
    {"pacing",
     "queued",
     {"startup"},
     {"launch-overhead", "host-bound", "needless-sync", "allocation-in-loop", "transfer-bound"}},
    {"pacing", "tiny_launches", {"launch-overhead"}, {"host-bound", "needless-sync", "small-grid"}},
    {"pacing", "host_work", {"host-bound"}, {"launch-overhead", "needless-sync"}},
    {"pacing", "bare_waits", {"needless-sync"}, {"host-bound", "unsynchronized-timing"}},
    {"pacing", "timed_waits", {}, {"needless-sync", "unsynchronized-timing"}},
    {"pacing", "readbacks", {"needless-sync"}, {"pageable-copy", "no-overlap"}},
    {"pacing", "reallocations", {"allocation-in-loop"}, {"needless-sync"}},
    {"pacing", "pageable", {"pageable-copy", "transfer-bound"}, {}},
    {"pacing", "taking_turns", {"no-overlap"}, {"pageable-copy"}},
    {"pacing", "overlapped", {}, {"no-overlap", "pageable-copy", "transfer-bound"}},
    {"pacing", "early_clock", {"unsynchronized-timing"}, {}},
    {"pacing", "timed_apart", {}, {"unsynchronized-timing"}},
    {"faults", "too_many_threads", {"launch-failed"}, {"transfer-bound"}},
    {"features", "graph", {}, {"launch-overhead", "launch-failed"}},
    {"features", "two_streams", {}, {"launch-overhead"}},
    {"features", "ranges", {}, {"launch-failed"}},
    {"endings", "children", {"startup"}, {"launch-failed"}},
};

void expect_findings(const Record& record, const Case& given) {
  EXPECT_THAT(finding_ids(record), testing::IsSupersetOf(given.found));
  for (const std::string& id : given.absent) EXPECT_THAT(finding_ids(record), Not(testing::Contains(id)));
  EXPECT_FALSE(record.partial) << testing::PrintToString(record.notes);
}

Record replay_saved(const std::string& scenario, const Narrowing& narrowing = {}) {
  return replay(read_file(source_path("tests/replay/traces") / (scenario + ".jsonl.zst")), narrowing);
}

using Recorded = testing::TestWithParam<Case>;
INSTANTIATE_TEST_SUITE_P(H100, Recorded, testing::ValuesIn(cases), testing::PrintToStringParamName());

TEST_P(Recorded, HasItsFindings) { expect_findings(replay_saved(GetParam().scenario), GetParam()); }

using Live = testing::TestWithParam<Case>;
INSTANTIATE_TEST_SUITE_P(OnGpu, Live, testing::ValuesIn(cases), testing::PrintToStringParamName());

TEST_P(Live, HasItsFindings) {
  if (!gpu_present()) GTEST_SKIP() << "needs a GPU";
  const Case& given = GetParam();
  const std::string trace = record_trace(
      {.program = {test_program(given.program, Device::gpu)}, .arguments = {given.scenario}, .counts = false});
  if (const char* folder = std::getenv("WARPGAUGE_RECORD_TRACES"))
    write_file(fmt::format("{}/{}.jsonl.zst", folder, given.scenario), trace);
  expect_findings(replay(trace), given);
}

TEST(Replay, TheCardIsRecognisedFromWhatTheDriverSaid) {
  const Record record = replay_saved("queued");
  EXPECT_EQ(record.gpus.at(0).id, "h100-sxm");
  const Kernel& work = kernel(record, "work");
  EXPECT_EQ(work.launches, 60);
  EXPECT_EQ(work.later_seconds.count, 59);
  EXPECT_EQ(work.occupancy, 0.5);
  EXPECT_EQ(work.groups.at(0).occupancy.limit, OccupancyLimit::blocks);
  EXPECT_NEAR(record.time[Phase::kernels], work.total_seconds(), 1e-6);
}

TEST(Replay, CopiesAreGroupedByDirectionAndKind) {
  const CopyGroup pinned = replay_saved("taking_turns").copies.at(0), pageable = replay_saved("pageable").copies.at(0);
  EXPECT_EQ(describe(pinned), "host to device, pinned");
  EXPECT_EQ(describe(pageable), "host to device, pageable");
  EXPECT_EQ(pinned.bytes, 60 * (8 << 20));
  EXPECT_GT(pinned.rate(), 2 * pageable.rate());
}

TEST(Replay, OverlapCountsOnce) {
  const Record streams = replay_saved("two_streams"), overlapped = replay_saved("overlapped");
  EXPECT_NEAR(streams.time[Phase::kernels] / kernel(streams, "work").total_seconds(), 0.5, 0.05);
  EXPECT_NEAR(overlapped.time[Phase::copies] + overlapped.time.overlapped_seconds, overlapped.copies.at(0).seconds,
              1e-4);
}

TEST(Replay, ARangeNarrowsToItsOwnLaunches) {
  const Record record = replay_saved("ranges", {.range = "step"});
  EXPECT_EQ(kernel(record, "work").launches, 3);
  EXPECT_EQ(kernel(record, "other_work").launches, 6);
}

TEST(Replay, ProcessesThatShareACardShareItsEntry) {
  const Record record = replay_saved("children");
  EXPECT_EQ(record.program.processes, 3);
  EXPECT_EQ(record.gpus.size(), 1);
}

}  // namespace
}  // namespace warpgauge::test
