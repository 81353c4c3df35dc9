#include <numeric>

#include "launch/script.hpp"

namespace warpgauge::test {
namespace {

using events::CallKind;

TEST(Recorder, GivesEachInstantToOnePhase) {
  Script script;
  script.send(events::Interlude{100, 300, Phase::startup, 1});
  script.call(CallKind::allocate_device, 100, 350);
  script.launch("a", 400, 600);
  script.launch("b", 500, 700, 8);
  script.call(CallKind::wait, 450, 850);
  script.send(events::Copy{{650, 800, 0, 0, 9}, 64, Direction::to_host, MemoryKind::pinned});
  const TimeBreakdown time = script.finish(1000).time;
  EXPECT_DOUBLE_EQ(time[Phase::startup], 200e-9);
  EXPECT_DOUBLE_EQ(time[Phase::allocation], 50e-9);
  EXPECT_DOUBLE_EQ(time[Phase::kernels], 300e-9);
  EXPECT_DOUBLE_EQ(time[Phase::copies], 100e-9);
  EXPECT_DOUBLE_EQ(time[Phase::waiting], 50e-9);
  EXPECT_DOUBLE_EQ(time[Phase::host], 300e-9);
  EXPECT_DOUBLE_EQ(time.overlapped_seconds, 50e-9);
  EXPECT_DOUBLE_EQ(time.blocked_seconds, 400e-9);
}

TEST(Recorder, KeepsTheFirstLaunchApartAcrossShapes) {
  Script script;
  script.launch("a", 0, 900, 7, 1);
  script.launch("a", 1000, 2000, 7, 2);
  script.launch("a", 3000, 6000, 7, 2);
  const Kernel kernel = script.finish(9000).kernels.at(0);
  EXPECT_DOUBLE_EQ(kernel.first_seconds, 900e-9);
  EXPECT_DOUBLE_EQ(kernel.later_seconds.mean, 2000e-9);
  EXPECT_DOUBLE_EQ(kernel.seconds, 4900e-9 / 3);
  EXPECT_EQ(kernel.groups.at(0).shape.grid.x, 2);
}

TEST(Recorder, ListsOnlyTheCardsUsedAndKeepsTheirLaunchesApart) {
  Script script;
  script.add_gpu(1);
  script.add_gpu(2);
  script.launch("a", 0, 300, 7, 1, 2);
  script.launch("a", 100, 200, 7, 1, 0);
  const Record record = script.finish(400);
  ASSERT_EQ(record.gpus.size(), 2);
  EXPECT_EQ(record.gpus[record.kernels.at(0).groups.at(0).gpu].multiprocessors, 102);
  EXPECT_EQ(record.gpus[record.kernels.at(0).groups.at(1).gpu].multiprocessors, 100);
  EXPECT_DOUBLE_EQ(record.time[Phase::kernels], 300e-9);
}

TEST(Recorder, StaysBoundedAndExactOverALongRunOfEverNewShapesAndRanges) {
  constexpr std::uint32_t launches = 300'000;
  Script script;
  for (std::uint32_t i = 0; i < launches; ++i) {
    const Nanoseconds start = 5 * microsecond * i;
    script.send(events::Range{start, 1, 0, true}, "step " + std::to_string(i));
    script.launch("a", start, start + 2 * microsecond, 7, i + 1);
    script.send(events::Range{start + microsecond, 1, 0, false});
  }
  const Record record = script.finish(5 * microsecond * launches);
  EXPECT_EQ(record.kernels.at(0).launches, launches);
  EXPECT_NEAR(record.time[Phase::kernels], 2e-6 * launches, 1e-9);
  EXPECT_LT(record.kernels[0].groups.size(), 300);
  EXPECT_LT(record.ranges.size(), 2100);
  const std::vector<Span>& spans = record.timeline.spans;
  EXPECT_LE(spans.size(), Timeline::max_spans);
  const auto add_count = [](std::uint64_t sum, const Span& span) { return sum + span.count; };
  EXPECT_EQ(std::accumulate(spans.begin(), spans.end(), std::uint64_t{0}, add_count),
            3 * launches + 1);  // with the teardown
  EXPECT_FALSE(record.partial);
}

TEST(Recorder, ARangeLeavesOutOurPauses) {
  Script script;
  script.send(events::Range{1000, 1, 0, true, 50}, "step");
  script.send(events::Range{9000, 1, 0, false, 6050});
  EXPECT_DOUBLE_EQ(script.finish(9000).ranges.at(0).host_seconds, 2000e-9);
}

TEST(Recorder, ALaunchWithNoTimeMakesTheRecordPartial) {
  Script script;
  script.call(CallKind::launch, 0, 10, "a");
  const Record record = script.finish(20);
  EXPECT_TRUE(record.partial);
  EXPECT_THAT(record.notes.at(0), HasSubstr("no time for 1 launch"));
  EXPECT_THAT(record.notes.at(0), HasSubstr("another profiler"));
}

TEST(Recorder, FaultsOfALaunchThatWasRefusedNeverHappened) {
  Recorder recorder({}, 0, true);
  const std::size_t log = recorder.add_log(1);
  const auto send = [&](const auto& event, std::string_view text = {}) {
    recorder.add(log, event.type, {reinterpret_cast<const char*>(&event), sizeof event}, text);
  };
  send(events::Text{1}, "a");
  send(events::KernelReport{1, {{5}}}, R"({"faults": [{"id": "out-of-bounds"}]})");
  send(events::KernelReport{1, {{6}}}, R"({"faults": [{"id": "shared-race"}]})");
  send(events::Failure{.kernel = 1, .is_launch = true, .launch = {{{5}}}});
  const std::vector<KernelFault> faults = recorder.finish({}, {}).faulty_kernels.at(0).faults;
  ASSERT_EQ(faults.size(), 1);
  EXPECT_EQ(faults[0].id, "shared-race");
}

TEST(Recorder, ANarrowingThatMatchesNothingSaysSo) {
  Script script({.range = "absent"});
  script.launch("a", 0, 10);
  const Record record = script.finish(20);
  EXPECT_TRUE(record.kernels.empty());
  EXPECT_THAT(record.notes, testing::ElementsAre("No NVTX range matches 'absent'."));
}

}  // namespace
}  // namespace warpgauge::test
