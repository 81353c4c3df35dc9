#include "predict/records.hpp"
#include "support/support.hpp"

namespace warpgauge::test {
namespace {

class Forecasts : public testing::Test {
 protected:
  CardForecast on(const char* card) const { return forecast(record, {find_gpu(card)}).cards.at(0); }
  double spread_on(const char* card) const {
    const Estimate time = on(card).all_kernels.time;
    return time.high_seconds / time.low_seconds;
  }

  Record record = copying_record();
  LaunchGroup& group = record.kernels[0].groups[0];
  Counts& counts = group.profile.value().counts;
};

TEST_F(Forecasts, TheRecordsOwnCardKeepsItsMeasurement) {
  const CardForecast card = on("h100-sxm");
  EXPECT_EQ(card.times, "measured");
  EXPECT_DOUBLE_EQ(card.all_kernels.time.high_seconds, 0.01);
  EXPECT_DOUBLE_EQ(card.program.seconds, 1);
  record.origin = Origin::emulated;
  EXPECT_EQ(on("h100-sxm").times, "predicted");
  EXPECT_GT(spread_on("h100-sxm"), 1.2);
}

TEST_F(Forecasts, AMeasurementAnchorsTheModel) {
  const CardForecast card = on("h200");
  EXPECT_EQ(card.all_kernels.basis, Basis::anchored);
  EXPECT_EQ(card.all_kernels.limiter, "DRAM");
  EXPECT_NEAR(card.all_kernels.speedup, 4800.0 / 3360, 0.1);
  EXPECT_NEAR(card.program.seconds, 0.99 + card.all_kernels.time.seconds, 1e-9);
  group.first_seconds = group.later_seconds.mean = 2e-3;
  EXPECT_DOUBLE_EQ(on("h200").all_kernels.time.seconds, 2 * card.all_kernels.time.seconds);
}

TEST_F(Forecasts, AnUncheckedArchitectureGetsAWiderRangeAndANote) {
  record.origin = Origin::emulated;
  EXPECT_GT(spread_on("rtx-4090"), 1.2 * spread_on("h200"));
  EXPECT_FALSE(on("rtx-4090").checked);
  EXPECT_THAT(forecast(record, cards_named({"rtx-4090"})).notes, testing::Contains(HasSubstr("wider")));
  EXPECT_THAT(forecast(record, cards_named({"h200"})).notes, Not(testing::Contains(HasSubstr("wider"))));
}

TEST_F(Forecasts, WithoutCountsTheRangeLiesBetweenTheRatios) {
  group.profile.reset();
  const KernelForecast kernels = on("h200").all_kernels;
  EXPECT_EQ(kernels.basis, Basis::ratios);
  EXPECT_EQ(kernels.limiter, "");
  EXPECT_NEAR(kernels.time.low_seconds, 0.01 * 3360 / 4800, 1e-5);
  EXPECT_NEAR(kernels.time.high_seconds, 0.01, 1e-5);
}

TEST_F(Forecasts, SoItDoesForOldCards) {
  record.gpus = {find_gpu("8600-gt")};
  const Estimate time = on("gtx-280").all_kernels.time;
  EXPECT_NEAR(0.01 / time.high_seconds, 6.3, 0.1);
  EXPECT_NEAR(0.01 / time.low_seconds, 8.2, 0.1);
}

TEST_F(Forecasts, VoltaBorrowsTheRegistersOfSm75) {
  group.shape.block = {1024};
  record.kernels[0].builds = {{"copy", 75, {72}}, {"copy", 80, {16}}, {"copy", 90, {16}}};
  EXPECT_TRUE(on("a100-sxm-80").launches_legal);
  EXPECT_FALSE(on("v100-sxm").launches_legal);
  EXPECT_THAT(on("p100").obstacles.at(0).text, HasSubstr("72 a thread"));
}

TEST_F(Forecasts, KnowWhatACardLacks) {
  group.shape.dynamic_shared_bytes = 120'000;
  EXPECT_TRUE(on("a100-sxm-80").launches_legal);
  EXPECT_THAT(on("rtx-4090").obstacles.at(0).text, HasSubstr("shared memory"));
  group.shape.dynamic_shared_bytes = 0;
  counts.fp64_instructions = 1;
  EXPECT_EQ(on("gt-330m").obstacles.at(0).kind, Obstacle::Kind::double_precision);
  EXPECT_TRUE(on("gtx-280").launches_legal);
}

TEST_F(Forecasts, CountWhatFailedInTheRecord) {
  record.failures = {{.call = "cudaMalloc", .requested_bytes = 100'000'000'000, .allocated_bytes = 1},
                     {.kernel = "tiles", .launch = FailedLaunch{{{1}, {32}, 120'000}, {16}, {0, 120'000}}}};
  EXPECT_FALSE(on("h100-sxm").data_fits);
  EXPECT_TRUE(on("h200").can_run());
  EXPECT_FALSE(on("rtx-4090").launches_legal);
  EXPECT_EQ(forecast(record, cards_named({"h100-sxm", "h200"})).cards.back().id, "h100-sxm");
}

TEST_F(Forecasts, StillRankCardsWhenALaunchFailsOnThemAll) {
  record.failures = {{.kernel = "wide", .launch = FailedLaunch{{{1}, {2048}}}}};
  record.memory.peak_device_bytes = 1'000'000'000;
  const Forecast result = forecast(record, cards_named({"gt-330m", "rtx-4090"}));
  EXPECT_FALSE(result.cards[0].launches_legal);
  EXPECT_TRUE(result.cards[0].work_per_dollar);
  EXPECT_FALSE(result.cards[1].ranked);
}

TEST_F(Forecasts, ASlowerCardCanTripTheWatchdog) {
  group.first_seconds = 0.5;
  EXPECT_FALSE(on("h200").trips_watchdog);
  EXPECT_TRUE(on("t4").trips_watchdog);
  EXPECT_TRUE(on("t4").can_run());
}

TEST_F(Forecasts, AFasterCardCannotHurryTheHost) {
  record.time.blocked_seconds = 0;
  EXPECT_DOUBLE_EQ(on("h200").program.seconds, 1);
}

TEST_F(Forecasts, CopiesFollowTheBus) {
  record.copies = {{Direction::to_device, MemoryKind::pinned, 1, 5'000'000'000, 0.1}};
  const CardForecast card = on("t4");
  EXPECT_NEAR(card.program.seconds - card.all_kernels.time.seconds, 0.99 + 0.3, 0.05);
}

TEST_F(Forecasts, NeedALaunch) {
  record.kernels.clear();
  EXPECT_THAT(error_of([&] { on("h200"); }), HasSubstr("launched no kernel"));
}

TEST(Prices, HourlyOnesNeverMeetLaunchPrices) {
  const std::vector<Gpu> cards = cards_named({"h100-sxm", "rtx-4090"});
  EXPECT_EQ(Prices({"h100=$25000"}, cards).of(cards[1]).value_or(Price{}).usd, 1599);
  for (const char* text : {"h100=2.5", "h100=2.5/h"}) {
    const Forecast result = forecast(copying_record(), cards, Prices({text}, cards));
    EXPECT_DOUBLE_EQ(result.cards[0].work_per_dollar.value_or(0), 3600 / 0.01 / 2.5);
    EXPECT_FALSE(result.cards[1].price);
  }
}

TEST(Prices, BadOnesAreRefused) {
  const auto error = [](const std::vector<std::string>& texts) {
    return error_of([&] { return Prices(texts, cards_named({"h100-sxm", "h200"})); });
  };
  for (const std::string amount : {"", "0", "-3", "nan", "inf", "1e999", "1,599", "3/day", "cheap"}) {
    EXPECT_THAT(error({"h200=" + amount}), HasSubstr("is not a price")) << amount;
  }
  EXPECT_THAT(error({"1599"}), HasSubstr("NAME=USD"));
  EXPECT_THAT(error({"t4=900"}), HasSubstr("not among"));
  EXPECT_THAT(error({"h200=3", "h200=4"}), HasSubstr("already"));
  EXPECT_THAT(error({"h200=3", "h100=25000"}), HasSubstr("cannot be compared"));
}

}  // namespace
}  // namespace warpgauge::test
