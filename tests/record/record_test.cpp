#include <random>

#include "record/json.hpp"
#include "record/names.hpp"
#include "support/records.hpp"

namespace warpgauge::test {
namespace {

std::string sample_text() { return read_file(source_path("tests/record/samples/format-1.json")); }

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string refusal_of(const std::string& text) {
  return error_of([&] { record_from_json(text); });
}

TEST(StoredRecord, OfFormat1OpensWhole) {
  const Record record = record_from_json(sample_text());
  EXPECT_EQ(record.origin, Origin::measured);
  EXPECT_EQ(record.gpus.at(0).name, "NVIDIA H100 80GB HBM3");
  const Kernel& transpose = kernel(record, "transpose_a");
  EXPECT_EQ(transpose.launches, 2);
  EXPECT_NEAR(transpose.seconds, 86e-6, 3e-6);
  EXPECT_NEAR(transpose.counts.value().bank_conflicts, 16'252'928, 1);
  EXPECT_EQ(format_location(finding(record, "bank-conflicts").source), "transpose.cu:14");
  EXPECT_THAT(source_of(record, finding(record, "bank-conflicts")), HasSubstr("tile[tx][ty + r]"));
  EXPECT_GT(record.timeline.spans.size(), 20);
  EXPECT_EQ(transpose.builds.size(), 6);
}

TEST(StoredRecord, ReadsBackAsItWasWritten) {
  const std::string written = to_json(record_from_json(sample_text()));
  EXPECT_EQ(to_json(record_from_json(written)), written);
  EXPECT_THAT(written, HasSubstr(R"("location":"transpose.cu:14")"));
  EXPECT_THAT(written, HasSubstr(R"("gpu": {"name":"NVIDIA H100 80GB HBM3")"));
}

TEST(StoredRecord, OpensAfterAnEditorHasSavedIt) {
  std::string saved = "\xEF\xBB\xBF";
  for (const char letter : replaced(sample_text(), R"("launches":2)", R"("launches":2.0)"))
    saved += letter == '\n' ? "\r\n" : std::string(1, letter);
  EXPECT_EQ(to_json(record_from_json(saved)), to_json(record_from_json(sample_text())));
}

TEST(StoredRecord, KeepsNumbersThatJsonLacks) {
  Record record;
  record.findings = {{.saves_seconds = -INFINITY}, {.saves_seconds = NAN}};
  const Record read = record_from_json(to_json(record));
  EXPECT_EQ(read.findings.at(0).saves_seconds, -INFINITY);
  EXPECT_TRUE(std::isnan(read.findings.at(1).saves_seconds));
}

TEST(StoredRecord, KeepsTheLargestWholeNumbers) {
  const Record record{.memory = {UINT64_MAX}};
  EXPECT_EQ(record_from_json(to_json(record)).memory.peak_device_bytes, UINT64_MAX);
}

TEST(DamagedRecord, IsRefusedWithTheCause) {
  const std::string text = sample_text();
  EXPECT_THAT(refusal_of(text.substr(0, 999)), HasSubstr("ends too early"));
  EXPECT_THAT(refusal_of("kernel,time\n"), HasSubstr("not JSON"));
  EXPECT_THAT(refusal_of("{}"), HasSubstr("no format number"));
  EXPECT_THAT(refusal_of(R"({"format": 1})"), HasSubstr(R"(no "origin")"));
  EXPECT_THAT(refusal_of(std::string(100'000, '[')), HasSubstr("nested"));
  EXPECT_THAT(refusal_of(replaced(text, R"("launches":2)", R"("launches":-2)")),
              HasSubstr("kernels[0].launches is not"));
  EXPECT_THAT(refusal_of(replaced(text, R"("gpu":0)", R"("gpu":7)")), HasSubstr("GPU that is not listed"));
  std::string flipped = text;
  char& letter = flipped[flipped.find(R"("spans":")") + 60];
  letter = letter == 'A' ? 'B' : 'A';
  EXPECT_THAT(refusal_of(flipped), HasSubstr("timeline is damaged"));
}

TEST(DamagedRecord, FromANewerFormatSaysSo) {
  EXPECT_THAT(refusal_of(R"({"format": 2, "kernels": 0})"),
              HasSubstr("has format 2, and this warpgauge reads up to 1"));
}

TEST(Spans, SurvivePacking) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  std::vector<Span> spans;
  for (Nanoseconds start = 0; spans.size() < 1000; start += random() >> 24) {
    EXPECT_EQ(unpack_spans(pack_spans(spans)), spans);
    const auto duration = static_cast<Nanoseconds>(random() >> (24 + random() % 40));
    spans.push_back({static_cast<std::uint32_t>(random()), 3, start, duration, duration / 3, random()});
    if (spans.size() == 30) spans.resize(999, spans.back());
  }
}

TEST(Names, LoseParametersAndThenDetail) {
  EXPECT_EQ(function_name("_Z11transpose_aPKfPf"), "transpose_a");
  EXPECT_EQ(function_name("plain_c_name"), "plain_c_name");
  EXPECT_EQ(function_name("_ZN2ns6reduceIfLi256EEEvPT_"), "ns::reduce<float, 256>");
  EXPECT_EQ(function_name("_ZN12_GLOBAL__N_14fillEPFviE"), "fill");
  EXPECT_EQ(bare_name("ns::reduce<other::type, 256>"), "reduce");
  EXPECT_EQ(short_name("ns::reduce<other::type, 256>", 20), "reduce<type, 256>");
  EXPECT_EQ(short_name("at::elementwise<4, at::FillFunctor<float>, std::array<char*, 1>>", 30),
            "elementwise<FillFunctor…>");
}

}  // namespace
}  // namespace warpgauge::test
