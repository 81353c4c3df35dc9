#include "counts/rig/rig.hpp"
#include "findings/kernel_advice.hpp"
#include "gpus/catalogue.hpp"
#include "model/kernel_time.hpp"

namespace warpgauge::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

// A small card, so that small launches fill it and outgrow its L2.
Gpu small_card() {
  constexpr int scale = 12;
  Gpu gpu = find_gpu("h100-sxm");
  gpu.measured.reset();
  gpu.multiprocessors /= scale;
  gpu.bandwidth /= scale;
  gpu.l2_bytes /= 4 * scale;
  return gpu;
}

constexpr std::uint32_t multiprocessors = 11;
constexpr LaunchShape full{{32 * multiprocessors * 8}, {256}};

// A record of ten launches, timed by the model.
class Case {
 public:
  explicit Case(const Trial& trial, const KernelResources& resources = {.registers = 24}) {
    record_.gpus = {small_card()};
    LaunchGroup& launches = kernel.groups.emplace_back(LaunchGroup{.shape = trial.shape, .resources = resources});
    launches.profile = trial.profile();
    kernel.launches = 10;
    take(predict_launch(record_.gpus[0], trial.shape, resources, *launches.profile).seconds);
  }

  Case& take(Seconds seconds) {
    kernel.seconds = kernel.groups[0].first_seconds = seconds;
    kernel.groups[0].later_seconds = {kernel.launches - 1, seconds};
    return *this;
  }

  Case& without_counts() {
    kernel.groups[0].profile.reset();
    return *this;
  }

  std::vector<std::string> ids() const {
    std::vector<std::string> ids;
    for (const Finding& finding : advise(record_, kernel)) {
      if (finding.saves_seconds >= 0.1 * kernel.total_seconds()) ids.push_back(finding.id);
    }
    return ids;
  }

  Finding finding(const std::string& id) const {
    const std::vector<Finding> findings = advise(record_, kernel);
    const auto found = std::ranges::find(findings, id, &Finding::id);
    return found == findings.end() ? Finding{} : *found;
  }

  std::optional<KernelLimit> limit() const { return limit_of(record_, kernel); }

  Kernel kernel;

 private:
  Record record_;
};

// The saving is about the time that the model gives the kernel, less what it gives one that was really mended.
Finding expect_cause(const std::string& id, const Case& slow, const Case& mended) {
  Finding finding = slow.finding(id);
  EXPECT_THAT(slow.ids(), Contains(id));
  EXPECT_THAT(mended.ids(), Not(Contains(id)));
  EXPECT_NEAR(finding.saves_seconds / (slow.kernel.total_seconds() - mended.kernel.total_seconds()), 1, 0.25) << id;
  return finding;
}

TEST(Advice, Uncoalesced) {
  const Case mended({"copy", full});
  const Finding loads = expect_cause("uncoalesced", Case({"read_strided", full, 8}), mended);
  EXPECT_EQ(loads.evidence, "Its loads take 32 sectors a request where 4 would do.");
  EXPECT_THAT(text_at(loads.source), HasSubstr("read_strided"));
  EXPECT_THAT(expect_cause("uncoalesced", Case({"write_strided", full, 2}), mended).evidence,
              HasSubstr("stores take 8"));
  EXPECT_THAT(Case({"read_shifted", full, 1}).ids(), IsEmpty());
}

TEST(Advice, BankConflicts) {
  const Finding floats =
      expect_cause("bank-conflicts", Case({"shared_floats", full, 32}), Case({"shared_floats", full, 33}));
  EXPECT_THAT(floats.evidence, HasSubstr("32 passes where 1 would do"));
  EXPECT_THAT(text_at(floats.source), HasSubstr("stride"));
  expect_cause("bank-conflicts", Case({"shared_doubles", full, 2}), Case({"shared_doubles", full, 1}));
}

TEST(Advice, AtomicContention) {
  expect_cause("atomic-contention", Case({"add_floats", full, 1}), Case({"add_floats", full, 1 << 20}));
  expect_cause("atomic-contention", Case({"add_in_shared", full, 1}), Case({"add_in_shared", full, 256}));
}

TEST(Advice, LocalMemory) {
  const Finding array = Case({"indexed_array", full, 1}, {24, 0, 128}).finding("local-memory");
  EXPECT_THAT(text_at(array.source), HasSubstr("n * id()"));
  EXPECT_THAT(Case({"indexed_array", full, 1}, {24, 0, 0}).ids(), Not(Contains("local-memory")));

  const Trial crowded{"many_values", full, 20};
  const Finding spills = expect_cause("local-memory", Case(crowded, {32, 0, 120}), Case(crowded, {56, 0, 0}));
  EXPECT_THAT(spills.evidence, HasSubstr("120 B a thread spill"));
  EXPECT_THAT(text_at(spills.source), HasSubstr("state[(i + 7)"));
}

TEST(Advice, Divergence) {
  const Finding finding =
      expect_cause("divergence", Case({"compute_in_one_lane", full, 640}), Case({"compute", full, 24}));
  EXPECT_THAT(text_at(finding.source), HasSubstr("step < steps"));
}

TEST(Advice, AccidentalFp64) {
  const Finding finding =
      expect_cause("accidental-fp64", Case({"double_literal", full}), Case({"float_literal", full}));
  EXPECT_THAT(text_at(finding.source), HasSubstr("0.3 * x"));
  EXPECT_THAT(Case({"honest_doubles", {{88}, {256}}, 1}).ids(), Not(Contains("accidental-fp64")));
}

TEST(Advice, SlowMath) {
  EXPECT_THAT(expect_cause("slow-math", Case({"power", full}), Case({"float_literal", full})).evidence,
              HasSubstr("pow"));
  const Case large({"sine", full, 1'000'000}, {24, 0, 32});
  EXPECT_THAT(large.ids(), ElementsAre("slow-math"));
  EXPECT_THAT(large.finding("slow-math").evidence, HasSubstr("large arguments"));
  expect_cause("slow-math", Case({"remainders", full, 9}), Case({"float_literal", full}));
}

TEST(Advice, SmallGrid) {
  constexpr int count = 1 << 20;
  Case few({"sum_in_turn", {{2}, {256}}, count, count});
  const Finding finding = expect_cause("small-grid", few, Case({"sum_in_turn", {{88}, {256}}, count, count}));
  EXPECT_EQ(finding.evidence, "It launches 2 blocks on 11 multiprocessors, so 9 stay idle.");
  EXPECT_THAT(few.without_counts().ids(), ElementsAre("small-grid"));
  EXPECT_LT(few.finding("small-grid").saves_seconds, finding.saves_seconds);
}

TEST(Advice, AShortLaunchHasNothingToShareOut) {
  Case tiny({"copy", {{2}, {256}}});
  EXPECT_THAT(tiny.ids(), IsEmpty());
  EXPECT_THAT(tiny.without_counts().ids(), IsEmpty());
}

TEST(Advice, TailWave) {
  Case uneven({"compute", {{2 * multiprocessors + 1}, {1024}}, 22 * 200});
  expect_cause("tail-wave", uneven, Case({"compute", {{2 * multiprocessors}, {1024}}, 23 * 200}));
  EXPECT_THAT(uneven.without_counts().ids(), ElementsAre("tail-wave"));
}

TEST(Advice, PartialWarp) {
  Case narrow({"compute", {{32 * 704}, {8}}, 200});
  expect_cause("partial-warp", narrow, Case({"compute", {{704}, {256}}, 200}));
  EXPECT_THAT(narrow.ids(), ElementsAre("partial-warp"));
  EXPECT_THAT(narrow.without_counts().ids(), ElementsAre("partial-warp"));
}

TEST(Advice, LowOccupancy) {
  const Case mended({"copy", full});
  Case by_shared({"copy", full}, {24, 100'000});
  EXPECT_THAT(expect_cause("low-occupancy", by_shared, mended).evidence, HasSubstr("100 kB of shared memory"));
  EXPECT_THAT(expect_cause("low-occupancy", Case({"copy", full}, {128}), mended).evidence, HasSubstr("128 registers"));
  EXPECT_THAT(expect_cause("low-occupancy", Case({"copy", {{8 * full.grid.x}, {32}}}), mended).evidence,
              HasSubstr("32 threads"));
  EXPECT_THAT(by_shared.without_counts().ids(), ElementsAre("low-occupancy"));
  EXPECT_THAT(Case({"many_values", full, 100}, {128}).ids(), IsEmpty());
}

TEST(Advice, ShapesThatAreNotTheUsersGetNone) {
  Case few({"sum_in_turn", {{2}, {256}}, 1 << 16, 1 << 16});
  few.kernel.library = true;
  EXPECT_THAT(few.ids(), IsEmpty());
  few.kernel.library = false;
  few.kernel.groups[0].mixed_shapes = true;
  EXPECT_THAT(few.ids(), IsEmpty());
}

TEST(Advice, ALibrarysKernelGetsSomeOnlyAboutTheUsersLines) {
  Case functor({"double_literal", full});
  functor.kernel.library = true;
  EXPECT_THAT(functor.ids(), ElementsAre("accidental-fp64"));
  functor.kernel.groups[0].profile->costly_math.at(0).location.file = "/opt/cuda/include/thrust/functional.h";
  EXPECT_THAT(functor.ids(), IsEmpty());
}

TEST(Advice, SavingsFollowTheMeasuredTime) {
  Case slow({"shared_floats", full, 32});
  const Seconds modelled = slow.finding("bank-conflicts").saves_seconds;
  EXPECT_NEAR(slow.take(3 * slow.kernel.seconds).finding("bank-conflicts").saves_seconds / modelled, 3, 1e-6);
}

TEST(Limit, AKernelAtItsMemorysLimitGetsNoAdvice) {
  Case streaming({"double_literal", full});
  EXPECT_FALSE(streaming.limit()->reached);
  streaming.take(8.0 * 256 * full.grid.x / (0.85 * small_card().bandwidth));
  EXPECT_TRUE(streaming.limit()->reached);
  EXPECT_EQ(streaming.finding("accidental-fp64").id, "");
  EXPECT_FALSE(streaming.without_counts().limit());
}

TEST(Limit, WastedWorkIsNoLimit) {
  const KernelLimit wasteful = Case({"read_strided", full, 8}).limit().value();
  EXPECT_EQ(wasteful.resource, "what the memory can deliver");
  EXPECT_GT(wasteful.fraction, 0.8);
  EXPECT_FALSE(wasteful.reached);
  EXPECT_TRUE(Case({"compute", full, 2000}).limit()->reached);
}

}  // namespace
}  // namespace warpgauge::test
