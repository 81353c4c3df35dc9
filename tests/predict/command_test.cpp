#include "base/text.hpp"
#include "predict/records.hpp"
#include "record/json.hpp"
#include "report/prediction.hpp"
#include "support/support.hpp"

namespace warpgauge::test {
namespace {

TEST(ForecastReport, FitsTheTerminalAndMarksEveryPrediction) {
  const std::string text = render_terminal(forecast(copying_record(), catalogue()), false);
  for (const std::string_view line : split(text, '\n')) {
    EXPECT_LE(std::ranges::count_if(line, [](char byte) { return (byte & 0xC0) != 0x80; }), 80) << line;
    EXPECT_FALSE(line.ends_with("…")) << line;
  }
  EXPECT_THAT(text, testing::ContainsRegex("h200 +≈[0-9.]+ ms"));
  EXPECT_THAT(text, testing::ContainsRegex("h100-sxm +10.0 ms +measured"));
  EXPECT_THAT(text, HasSubstr("launch price"));
}

TEST(ForecastReport, KeepsNamesAsTextInCsv) {
  Record record = copying_record();
  record.kernels[0].name = "=sum(1,2)";
  EXPECT_THAT(render_csv(forecast(record, cards_named({"h200"}))), HasSubstr("\"'=sum(1,2)\",predicted,anchored"));
}

TEST(PredictCommand, RefusesBadInput) {
  const TemporaryFolder home;
  const std::string path = home / "copy.json";
  write_file(path, to_json(copying_record()));
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"predict"}, "no last record"},
      {{"predict", path, "--gpu", "h200,rtx-4099"}, "rtx-4090"},
      {{"predict", path, "--gpu", "h200,"}, "empty name"},
      {{"predict", path, "--price", "h200=free"}, "--price h200=free"},
      {{"predict", path, "--json", path}, "overwrite"},
      {{"predict", path, "--", "1"}, "is a record"}};
  for (const auto& [words, message] : cases) {
    const Captured result = run_warpgauge(home, words);
    EXPECT_EQ(result.exit.code, 2);
    EXPECT_THAT(result.errors, HasSubstr(message));
  }
}

TEST(PredictCommand, RunsAProgramAndKeepsItsRegistersOnEachArchitecture) {
  const TemporaryFolder home;
  write_file(home / "twice.cu", R"(
    __global__ void twice(double* values) { values[threadIdx.x] *= values[0]; }
    int main() { double* values; cudaMalloc(&values, 256); twice<<<1, 32>>>(values); return cudaDeviceSynchronize(); })");
  const Captured first = run_warpgauge(home, {"predict", home / "twice.cu", "--emulate", "--gpu", "h200,gt-330m"});
  ASSERT_EQ(first.exit.code, 0) << first.errors;
  EXPECT_THAT(first.output, HasSubstr("double precision"));
  EXPECT_EQ(run_warpgauge(home, {"predict", "last", "--gpu", "h200", "--gpu", "gt-330m"}).output, first.output);

  const Record record = record_from_json(run_warpgauge(home, {"report", "--json", "-"}).output);
  const std::vector<KernelBuild>& builds = record.kernels.at(0).builds;
  ASSERT_GE(builds.size(), 4);
  EXPECT_EQ(builds[0].compute_capability, 75);
  EXPECT_GT(builds[0].resources.registers, 0);
  EXPECT_EQ(builds[3].resources, record.kernels[0].groups[0].resources);
}

}  // namespace
}  // namespace warpgauge::test
