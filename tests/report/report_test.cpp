#include "base/text.hpp"
#include "record/json.hpp"
#include "report/csv.hpp"
#include "report/terminal.hpp"
#include "support/records.hpp"

namespace warpgauge::test {
namespace {

Record sample() { return record_from_json(read_file(source_path("tests/record/samples/format-1.json"))); }

TEST(Terminal, StartsWithTheVerdictAndShowsTheSlowLine) {
  const std::string text = render_terminal(sample(), false);
  EXPECT_THAT(text, testing::StartsWith("transpose.cu on NVIDIA H100 80GB HBM3, measured\nKernels take "));
  EXPECT_THAT(text, HasSubstr("uncoalesced in transpose_c"));
  EXPECT_THAT(text, HasSubstr("transpose.cu:29   for (int r"));
  EXPECT_THAT(text, Not(HasSubstr("\x1b")));
  EXPECT_THAT(render_terminal(sample(), true), HasSubstr("\x1b[1m"));
}

TEST(Terminal, FitsEightyColumnsAndPassesNoControlCharacter) {
  Record record = sample();
  const std::string hostile = "\x1b]0;title\a" + std::string(300, 'x') + "<\r\n";
  record.program.name = record.kernels[0].name = record.findings[0].evidence = hostile;
  record.ranges = {{hostile, 1'000'000'000'000, 1}};
  record.notes = {hostile};
  const std::string text = render_terminal(record, false);
  EXPECT_EQ(text.find_first_of("\x1b\a\r"), std::string::npos);
  for (const std::string_view line : split(text, '\n')) {
    EXPECT_LE(std::ranges::count_if(line, [](char byte) { return (byte & 0xC0) != 0x80; }), 80) << line;
  }
}

TEST(Terminal, NeverCallsAPredictionMeasured) {
  Record record = sample();
  record.origin = Origin::emulated;
  EXPECT_THAT(render_terminal(record, false), Not(HasSubstr("measured")));
  EXPECT_THAT(render_csv(record), HasSubstr("transpose_c,predicted,"));
}

TEST(Terminal, FollowsTheColourConventions) {
  setenv("CLICOLOR_FORCE", "1", 1);
  unsetenv("NO_COLOR");
  EXPECT_TRUE(wants_colour(-1));
  setenv("NO_COLOR", "1", 1);
  EXPECT_FALSE(wants_colour(-1));
  unsetenv("NO_COLOR");
  unsetenv("CLICOLOR_FORCE");
  EXPECT_FALSE(wants_colour(-1));
}

TEST(Csv, HasARowAShapeUnderItsHeader) {
  const std::string text = render_csv(sample());
  const std::vector<std::string_view> rows = split(trim(text), '\n');
  ASSERT_EQ(rows.size(), 4);
  EXPECT_THAT(std::string(rows[1]), testing::StartsWith("transpose_c,measured,NVIDIA H100 80GB HBM3,128x128,32x8,2,"));
  for (const std::string_view row : rows) EXPECT_EQ(split(row, ',').size(), split(rows[0], ',').size());
}

TEST(Csv, KeepsTextAsText) {
  EXPECT_EQ(csv_text("reduce<float, 256>"), "\"reduce<float, 256>\"");
  EXPECT_EQ(csv_text("=HYPERLINK(\"x\")"), "\"'=HYPERLINK(\"\"x\"\")\"");
  EXPECT_EQ(csv_text("\t@sum"), "' @sum");
}

}  // namespace
}  // namespace warpgauge::test
