#include "base/text.hpp"
#include "html/browser.hpp"
#include "html/records.hpp"
#include "report/verdict.hpp"
#include "support/support.hpp"

namespace warpgauge::test {
namespace {

using testing::AllOf;
using testing::StartsWith;

TEST(PageKernels, SortsFiltersAndOpensToLaunchShapes) {
  const Notes seen = drive(trainer_record(), R"(
    const order = () => texts("#kernels .opens .name").map((name) => name.slice(0, 6));
    note("by total", order());
    click("#kernels th button", "Launches");
    note("by launches", order());
    click("#kernels th button", "Launches");
    note("by launches, up", order());
    click("#kernels th button", "Kernel");
    note("by name", order());
    click("#kernels th button", "Nearest limit");
    note("by limit", order());
    enter("#kernels input", "EXECUTE gemm");
    note("filtered", order());
    press("#kernels .opens", "Enter");
    note("no counts", texts(".shape > .note"));
    click("#findings .finding:nth-child(2) button", "Kernel details");
    note("shapes", texts(".kernel-details .opens .name"));
    note("facts", all(".shape dt").map((name) => `${name.textContent}: ${name.nextSibling.innerText}`));
    note("sampling", texts(".shape > .note"));
    await null;
    const [{ data }] = Chart.getChart(one("#kernels canvas")).data.datasets;
    note("plotted", [data.length, data[1].x, data[1].y]);
  )");
  EXPECT_EQ(seen.at("by total"), "gather|update|sm90_x|blink");
  EXPECT_EQ(seen.at("by launches"), "sm90_x|gather|update|blink");
  EXPECT_EQ(seen.at("by launches, up"), "blink|update|gather|sm90_x");
  EXPECT_EQ(seen.at("by name"), "blink|gather|sm90_x|update");
  EXPECT_EQ(seen.at("by limit"), "update|gather|sm90_x|blink");
  EXPECT_EQ(seen.at("filtered"), "sm90_x");
  EXPECT_EQ(seen.at("no counts"), "No counts: it has no PTX.");
  EXPECT_EQ(seen.at("shapes"), "<<<4096, 256>>>|<<<512, 256>>>");
  for (const char* fact : {"First launch: 20.0 ms", "The rest: 20.0 ms ± 201 µs", "Occupancy: 75%, 6 blocks per SM",
                           "Limited by: registers", "Waves: 5.17", "32 sectors each 4 would do", "DRAM rate: 50.0 GB/s",
                           "Memory pipe: 50%"}) {
    EXPECT_THAT(seen.at("facts"), HasSubstr(fact));
  }
  EXPECT_EQ(seen.at("plotted"), "101|1.05001|0.02");
  EXPECT_THAT(seen.at("sampling"), HasSubstr("25% of the blocks of launch 2"));
}

TEST(PageSections, ShowTheVerdictFindingsSourceAndRoofline) {
  Record record = trainer_record();
  std::swap(record.findings[0], record.findings[1]);
  record.notes = {"The program was interrupted."};
  record.partial = true;
  const Notes seen = drive(record, R"(
    note("sections", texts("nav a"));
    note("summary", texts(".verdict, .caveats li"));
    note("findings", texts(".finding h3 .tag"));
    note("blamed", texts(".blamed code").map((line) => line.trim()));
    note("predictions", texts(".predicted"));
    note("copies", texts("#copies td"));
    note("command", texts("#run code"));
    const line = (number) => texts("#source tr:has(.line-number):nth-child(" + number + ") .number").filter(Boolean);
    note("all launches", line(5));
    note("wasteful", texts(".wasteful"));
    click(".quote button", "train.cu:5");
    note("target", texts(".target .line-number"));
    enter("#source select", "gather, per launch");
    note("one launch", [line(5), "and", line(10)].flat());
    const [instructions, fp32, ...ceilings] = Chart.getChart(one("#roofline canvas")).data.datasets;
    note("points", [instructions, fp32].map(({ data: [{ x, y }] }) => `${x.toPrecision(3)} ${y.toPrecision(3)}`));
    note("ridges", ceilings.map(({ data }) => `${data[1].x.toPrecision(3)} ${data[1].y.toPrecision(3)}`));
    const paper = () => getComputedStyle(document.body).backgroundColor;
    const light = paper();
    click("button.theme");
    note("theme changed", light !== paper());
  )");
  EXPECT_EQ(seen.at("sections"), "Findings|Time|Timeline|Kernels|Source|Roofline|Copies|Ranges|Calls|Run");
  EXPECT_EQ(seen.at("summary"), verdict(record) + "|Partial record. The program was interrupted.");
  EXPECT_EQ(seen.at("findings"), "launch-failed|uncoalesced|pageable-copy");
  EXPECT_EQ(seen.at("blamed"), "update<<<blocks, 2048>>>(weights, slopes);|out[i] = in[i * 32];");
  EXPECT_EQ(seen.at("predictions"), "≈1.70 s|≈1.70 s|≈800 ms") << "only the savings are predictions";
  EXPECT_EQ(seen.at("copies"), "host to device, pageable|1.50 s|1|15.0 GB|15.0 GB|10.0 GB/s|train.cu:20");
  EXPECT_EQ(seen.at("command"), "train.cu --data 'my data'|-O3");
  EXPECT_EQ(seen.at("all launches"), "6.7%|303 M|32|3.23 G|32");
  EXPECT_EQ(seen.at("wasteful"), "32");
  EXPECT_EQ(seen.at("target"), "5");
  EXPECT_EQ(seen.at("one launch"), "75%|3.00 M|32|32.0 M|32|and");
  EXPECT_EQ(seen.at("points"), "0.128 6.40e+9|0.0533 1.60e+11");
  EXPECT_EQ(seen.at("ridges"), "19.9 6.69e+13|9.96 3.35e+13");
  EXPECT_EQ(seen.at("theme changed"), "true");
}

TEST(PageSections, MarkEveryPredictedTimeAndFitAPhone) {
  Record record = trainer_record();
  record.origin = Origin::emulated;
  record.findings[1].evidence = "It takes 20.0 ms, at 50.0 GB/s.";
  const Notes seen = drive(record, R"(
    const painted = new Set();
    CanvasRenderingContext2D.prototype.fillText = function (text) {
      if (this.canvas.closest("#timeline") && /\d [nµm]?s\b/.test(text)) painted.add(text);
    };
    showEverything();
    note("unmarked", unmarkedFigures());
    note("painted", [...painted]);
    note("says measured", /\bmeasured/.test(one("main").textContent + one(".top").textContent));
    note("roofline", Chart.getChart(one("#roofline canvas")).data.datasets[0].label);
    note("overflow", document.documentElement.scrollWidth - document.documentElement.clientWidth);
    note("narrow", innerWidth <= 500);
  )",
                           {"--window-size=390,800"});
  EXPECT_EQ(seen.at("unmarked"), "5.00 s|5.00 s|20.0 ms") << "host code, twice, and warpgauge's own time are measured";
  for (const std::string_view text : split(seen.at("painted"), '|')) EXPECT_THAT(std::string(text), HasSubstr("≈"));
  EXPECT_EQ(seen.at("says measured"), "false");
  EXPECT_THAT(seen.at("roofline"), HasSubstr("predicted"));
  EXPECT_EQ(seen.at("narrow"), "true");
  EXPECT_EQ(seen.at("overflow"), "0");
}

TEST(PageSections, VanishWhenEmpty) {
  Record record{.program = {"ls", {"ls"}}};
  const std::string script = R"(
    note("sections", texts("nav a"));
    note("text", one("main").innerText);
  )";
  const Notes bare = drive(record, script);
  EXPECT_EQ(bare.at("sections"), "Run");
  EXPECT_THAT(bare.at("text"), StartsWith("ls  No kernel ran"));

  const Record trainer = trainer_record();
  record.gpus = trainer.gpus;
  record.copies = {{.count = 1}};  // no bytes in no time
  record.time = trainer.time;
  const Notes copying = drive(record, script);
  EXPECT_EQ(copying.at("sections"), "Time|Copies|Run");
  EXPECT_THAT(copying.at("text"), AllOf(Not(HasSubstr("NaN")), Not(HasSubstr("undefined"))));
}

}  // namespace
}  // namespace warpgauge::test
