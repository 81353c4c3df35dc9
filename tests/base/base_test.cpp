#include <csignal>

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "support/support.hpp"

namespace warpgauge::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

TEST(Units, HaveThreeDigitsAndRollOverAfterRounding) {
  EXPECT_EQ(format_time(242.95e-6), "243 µs");
  EXPECT_EQ(format_time(999.7e-6), "1.00 ms");
  EXPECT_EQ(format_time(3600), "3600 s");
  EXPECT_EQ(format_bytes(737'280'000), "737 MB");
  EXPECT_EQ(format_bytes(48), "48 B");
  EXPECT_EQ(format_percent(0.0004), "<0.1%");
  EXPECT_EQ(count_of(1'000'001, "launch", "launches"), "1,000,001 launches");
}

TEST(Summary, MergesToWhatOneSeriesWouldGive) {
  Summary left, right;
  for (const double value : {2, 4, 4}) left.add(value);
  for (const double value : {4, 5, 5, 7, 9}) right.add(value);
  left.add(right);
  EXPECT_DOUBLE_EQ(left.mean, 5);
  EXPECT_DOUBLE_EQ(left.deviation(), std::sqrt(32.0 / 7));
  EXPECT_EQ(left.min, 2);
  EXPECT_EQ(left.max, 9);
}

TEST(Text, APatternIsAPartOrAWholeWithWildcards) {
  EXPECT_TRUE(matches("sum", "partial_sums"));
  EXPECT_FALSE(matches("sum*", "partial_sums"));
  EXPECT_TRUE(matches("*_sum?", "partial_sums"));
}

TEST(Words, SurviveQuotingForAShell) {
  const std::vector<std::string> words = {"a b", "it's", "$(false)", "", "-DN=4"};
  EXPECT_EQ(split_words(quote_words(words)), words);
  EXPECT_EQ(capture({{"sh", "-c", "printf '[%s]' " + quote_words(words)}}).output, "[a b][it's][$(false)][][-DN=4]");
  EXPECT_THAT(split_words(R"(-I"my dir" -DA=\"x\")"), ElementsAre("-Imy dir", "-DA=\"x\""));
  EXPECT_THAT(error_of([] { split_words("-I'open"); }), HasSubstr("never closed"));
}

TEST(Process, ReportsASignalAsAShellWould) {
  const Exit exit = capture({{"sh", "-c", "kill -TERM $$"}}).exit;
  EXPECT_EQ(exit.signal, SIGTERM);
  EXPECT_EQ(exit.code, 128 + SIGTERM);
  EXPECT_THAT(error_of([] { capture({{"no-such-program"}}); }), HasSubstr("cannot start no-such-program"));
}

TEST(Files, AreReplacedWholeAndLinksSurvive) {
  const TemporaryFolder folder;
  write_file(folder / "target", "old");
  fs::create_symlink("target", folder / "link");
  fs::create_hard_link(folder / "target", folder / "before");
  write_file(folder / "link", "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(read_file(folder / "target"), "new");
  EXPECT_EQ(read_file(folder / "before"), "old");  // so it was never written in place
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 3);
}

TEST(Files, CheckingAPathLeavesNothingBehind) {
  const TemporaryFolder folder;
  check_writable(folder / "new");
  EXPECT_TRUE(fs::is_empty(folder.path()));
  EXPECT_THAT(error_of([&] { check_writable(folder / "missing/new"); }), HasSubstr("No such file"));
  EXPECT_THAT(error_of([&] { check_writable(folder.path()); }), HasSubstr("Is a directory"));
}

}  // namespace
}  // namespace warpgauge::test
