#include <fmt/core.h>

#include "base/text.hpp"
#include "html/browser.hpp"
#include "html/records.hpp"
#include "report/html/html.hpp"
#include "report/html/line_counts.hpp"
#include "support/support.hpp"

namespace warpgauge::test {
namespace {

// Appends `suffix` to every string in a record.
template <class T>
void append_everywhere(T& value, const std::string& suffix) {
  if constexpr (std::same_as<T, std::string>) {
    if (!value.empty()) value += suffix;
  } else if constexpr (requires { value.has_value(); }) {
    if (value) append_everywhere(*value, suffix);
  } else if constexpr (requires { value.begin(); }) {
    for (auto& item : value) append_everywhere(item, suffix);
  } else if constexpr (requires { each_field(value, [](const char*, auto&) {}); }) {
    each_field(value, [&](const char*, auto& field) { append_everywhere(field, suffix); });
  }
}

TEST(Page, KeepsHostileTextAsText) {
  const std::string markup = R"(</script><!--<img src=x onerror="ran=1">'&lt;{data}\)";
  Record record = trainer_record();
  append_everywhere(record, markup + "\xff");
  record.ranges[1].name = "__proto__";
  const Notes seen = drive(record, R"(
    showEverything();
    const places = ["h1", ".finding-text p", ".blamed code", "#kernels .full-name", ".kernel-verdict",
                    ".lane-names span", ".tooltip .note", ".source-file h3", "#ranges td", "#calls td", "#run dd"];
    for (const place of places) note(place, one(place).textContent);
    note("title", document.title);
    note("injected", [all("img").length, "ran" in window]);
    note("ranges", texts("#ranges .name").at(-1));
    const refused = [];
    addEventListener("securitypolicyviolation", (event) => refused.push(event.effectiveDirective));
    try { one("h1").innerHTML = "<b>"; } catch {}
    await fetch("data:,").catch(() => {});
    await new Promise((resolve) => setTimeout(resolve, 200));
    note("refused", refused.sort());
  )");
  for (const auto& [place, text] : seen) {
    if (place == "errors" || place == "injected" || place == "ranges" || place == "refused") continue;
    if (place == "#run dd") {
      EXPECT_THAT(text, HasSubstr("</script><!--<img src=x"));  // quoted for a shell
    } else {
      EXPECT_THAT(text, HasSubstr(markup + "\uFFFD")) << place;
    }
  }
  EXPECT_EQ(seen.at("injected"), "0|false");
  EXPECT_EQ(seen.at("ranges"), "__proto__");
  EXPECT_EQ(seen.at("refused"), "connect-src|require-trusted-types-for");
}

TEST(Page, HoldsTheLargestRecordInUnderFiveMegabytes) {
  const Record record = largest_record();
  EXPECT_LT(render_html(record).size(), 5'000'000);
  const Notes seen = drive(record, R"(
    note("elements", all("*").length);
    const { spans } = timelineLayout();
    const last = spans.at(-1);
    note("last span", [spans.length, last.start, last.end - last.start, last.busy, last.count, last.label.index]);
    enter("#kernels input", "kernel999<");
    click("#kernels .opens");
    note("name", texts(".full-name"));
    note("selected", texts(".selected .name").length);
  )");
  const Span& last = record.timeline.spans.back();
  EXPECT_EQ(seen.at("last span"), fmt::format("{}|{}|{}|{}|{}|{}", Timeline::max_spans, last.start, last.duration,
                                              last.busy, last.count, last.label));
  EXPECT_LT(std::stoi(seen.at("elements")), 5000) << "long lists are shown a page at a time";
  EXPECT_EQ(seen.at("name"), record.kernels.back().name);
  EXPECT_EQ(seen.at("selected"), "1");
}

TEST(Page, WritesNumbersAsTheTerminalDoes) {
  std::vector<std::string> values, expected;
  for (const double value :
       {0.0, 4e-10, 1e-9, 9.994e-7, 9.996e-7, 4.321e-5, 0.0009, 0.0994, 0.0996, 1.0, 12.34, 999.6, 3.36e12}) {
    values.push_back(fmt::format("{}", value));
    expected.insert(expected.end(), {format_time(value), format_rate(value), format_percent(value)});
  }
  const Notes seen =
      drive({}, fmt::format("note('texts', [{}].flatMap((x) => [formatTime(x), formatRate(x), formatPercent(x)]));",
                            join(values, ",")));
  EXPECT_EQ(seen.at("texts"), join(expected, "|"));
}

TEST(LineCounts, AreMeansOverTheLaunchesThatHaveCounts) {
  Record record = trainer_record();
  std::vector<LaunchGroup>& groups = record.kernels[0].groups;  // 101 launches with counts, 3 without
  groups.push_back({.later_seconds = {.count = 302},
                    .profile = KernelProfile{.lines = {{{"src/train.cu", 5}, {.warp_instructions = 7e6}}}}});
  const std::vector<LineCounts> lines = annotate_lines(record).kernels.at(0).lines;
  ASSERT_EQ(lines.size(), 2);
  EXPECT_EQ(lines[0].location.line, 5);
  EXPECT_DOUBLE_EQ(lines[0].counts.warp_instructions, 0.25 * 3e6 + 0.75 * 7e6);
  EXPECT_DOUBLE_EQ(lines[1].counts.warp_instructions, 0.25 * 1e6);
}

TEST(LineCounts, GoToTheHeaviestKernelsAndSayHowManyAreLeftOut) {
  const Annotations annotations = annotate_lines(largest_record());  // 1000 kernels of 10 lines
  EXPECT_EQ(annotations.kernels.back().kernel, Annotations::max_lines / 10 - 1);
  EXPECT_EQ(annotations.omitted_lines, 10'000 - Annotations::max_lines);
}

}  // namespace
}  // namespace warpgauge::test
