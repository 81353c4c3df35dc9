#include <random>

#include "cuda/samples.hpp"
#include "support/support.hpp"

namespace warpgauge::test {
namespace {

constexpr Seconds truth = 100e-6;
constexpr double full_clock = 2e9;

// Each sample costs a millisecond of made-up time.
Measurement sampled(const std::function<Sample(int)>& sample, const MeasureOptions& options = {}) {
  int taken = 0;
  return sample_until_tight([&] { return sample(taken++); }, [&] { return 1e-3 * taken; }, options);
}

Measurement noisy(unsigned seed, double deviation, const MeasureOptions& options = {}) {
  std::mt19937 random(seed);
  std::normal_distribution<double> noise(1, deviation);
  return sampled([&](int) { return Sample{truth * noise(random), full_clock}; }, options);
}

TEST(Sampling, SteadyWorkStopsAtOnceAndNoisyWorkLater) {
  const Measurement steady = noisy(1, 0.001), unsteady = noisy(1, 0.03);
  EXPECT_TRUE(steady.tight && unsteady.tight);
  EXPECT_EQ(steady.samples, 10);
  EXPECT_GT(unsteady.samples, 100);
  EXPECT_LT(unsteady.samples, 400);
  EXPECT_LE(unsteady.margin, 0.005 * unsteady.seconds);
}

TEST(Sampling, TheIntervalHoldsTheTruthAboutNineteenTimesInTwenty) {
  for (const double deviation : {0.002, 0.01, 0.02}) {
    int held = 0;
    for (unsigned seed = 0; seed < 1000; ++seed) {
      const Measurement result = noisy(seed, deviation);
      held += std::abs(result.seconds - truth) <= result.margin ? 1 : 0;
    }
    EXPECT_NEAR(held, 945, 30) << deviation;
  }
}

TEST(Sampling, ItGivesUpOnTimeAndSaysSo) {
  const Measurement result = noisy(1, 0.3, {.max_seconds = 0.0495});
  EXPECT_FALSE(result.tight);
  EXPECT_EQ(result.samples, 50);
  EXPECT_EQ(noisy(1, 0.3, {.max_seconds = 0}).samples, 3);
}

TEST(Sampling, ThrottledSamplesAreDroppedEvenIfTheyComeFirstAndAreMost) {
  const Measurement result =
      sampled([](int i) { return i % 3 == 2 ? Sample{truth, full_clock} : Sample{2 * truth, full_clock / 2}; });
  EXPECT_DOUBLE_EQ(result.seconds, truth);
  EXPECT_DOUBLE_EQ(result.clock_hz, full_clock);
  EXPECT_EQ(result.throttled, 2 * result.samples);
}

TEST(Sampling, AnInterruptionDoesNotMoveTheTime) {
  EXPECT_DOUBLE_EQ(sampled([](int i) { return Sample{i == 4 ? 50 * truth : truth, full_clock}; }).seconds, truth);
}

TEST(Sampling, ACoarseClockIsAveragedBetweenItsSteps) {
  EXPECT_NEAR(sampled([](int i) { return Sample{i % 5 < 2 ? 3e-6 : 2e-6, full_clock}; }).seconds, 2.4e-6, 0.05e-6);
}

TEST(Measure, BadOptionsAreRefused) {
  EXPECT_THAT(error_of([] { measure([](Stream) {}, {.precision = -1}); }), HasSubstr("precision is -1"));
  EXPECT_THAT(error_of([] { measure([](Stream) {}, {.max_seconds = NAN}); }), HasSubstr("max_seconds is nan"));
}

}  // namespace
}  // namespace warpgauge::test
