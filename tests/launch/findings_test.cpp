#include "findings/findings.hpp"

#include "gpus/catalogue.hpp"
#include "launch/script.hpp"

namespace warpgauge::test {
namespace {

constexpr std::uint64_t buffer_bytes = 400'000'000;

Record with_pageable_copies(std::uint64_t count) {
  Record record{.gpus = {find_gpu("h100")}};
  const Seconds seconds = 0.064 * static_cast<double>(count);
  record.copies = {{Direction::to_device, MemoryKind::pageable, count, count * buffer_bytes, seconds}};
  record.memory.pageable_buffer_bytes = buffer_bytes;
  record.time.phases[static_cast<std::size_t>(Phase::copies)] = seconds;
  find_causes(record);
  return record;
}

TEST(Findings, PinningIsAdvisedOnlyWhereItPaysForItself) {
  EXPECT_THAT(finding_ids(with_pageable_copies(1)), testing::IsEmpty());
  const Seconds saving = finding(with_pageable_copies(20), "pageable-copy").saves_seconds;
  EXPECT_GT(saving, 0.7);
  EXPECT_LT(saving, 20 * (0.064 - 0.007) - 0.13);
}

TEST(Findings, FaultsComeFirstAndSmallSavingsAreLeftOut) {
  const auto ids_with_startup = [](Nanoseconds startup) {
    Script script;
    script.send(events::Interlude{0, startup, Phase::startup, 1});
    script.launch("a", startup, startup + to_nanoseconds(3), 7, 100'000);
    Record record = script.finish(startup + to_nanoseconds(3));
    find_causes(record);
    return finding_ids(record);
  };
  EXPECT_EQ(ids_with_startup(to_nanoseconds(0.4)).front(), "long-kernel");
  EXPECT_THAT(ids_with_startup(to_nanoseconds(0.4)), testing::Contains("startup"));
  EXPECT_THAT(ids_with_startup(to_nanoseconds(0.2)), Not(testing::Contains("startup")));
}

TEST(Findings, TooManyRegistersAreNotBlamedOnLaunchBounds) {
  Record record{.gpus = {find_gpu("h100")}};
  record.failures = {{.error = "cudaErrorLaunchOutOfResources", .launch = FailedLaunch{{{1}, {1024}}, {80}, {768}}}};
  find_causes(record);
  EXPECT_THAT(record.findings.at(0).evidence, HasSubstr("81,920 registers a block"));
}

TEST(Findings, AMissingKernelImageNamesTheFlag) {
  Record record{.gpus = {find_gpu("rtx-4090")}};
  record.failures = {{.call = "cudaLaunchKernel", .error = "cudaErrorNoKernelImageForDevice"}};
  find_causes(record);
  EXPECT_THAT(record.findings.at(0).fix, HasSubstr("-arch=sm_89"));
}

}  // namespace
}  // namespace warpgauge::test
