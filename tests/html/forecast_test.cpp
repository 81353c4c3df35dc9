#include "html/browser.hpp"
#include "predict/records.hpp"
#include "report/html/html.hpp"
#include "support/support.hpp"

namespace warpgauge::test {
namespace {

TEST(ForecastPage, RanksTheCardsThatCanRunItAndKeepsTextAsText) {
  Record record = copying_record();
  record.kernels[0].name = record.program.name = R"(</script><img src=x onerror="ran=1">{data})";
  record.memory.peak_device_bytes = 20'000'000'000;
  const Notes seen = drive_page(render_html(forecast(record, cards_named({"t4", "rtx-4090", "h100-sxm", "h200"}))), R"(
    await null;
    const chart = Chart.getChart(one("#ranking canvas"));
    note("ranked", [...chart.scales.y.ticks].sort((a, b) => a.value - b.value).map((tick) => tick.label).filter(Boolean));
    note("kernel", one("#cards code").textContent);
    note("injected", [all("img").length, "ran" in window]);
    note("marked", all("#cards tr.opens").map((row) => row.cells[2].textContent[0]));
    note("faults", texts("#cards .tag.fault"));
  )");
  EXPECT_THAT(seen.at("ranked"), testing::MatchesRegex("H200.*H100.*4090 \\*"));
  EXPECT_EQ(seen.at("kernel"), record.kernels[0].name);
  EXPECT_THAT(seen.at("injected"), testing::MatchesRegex("0.+false"));
  EXPECT_THAT(seen.at("marked"), testing::MatchesRegex("≈.+1.+≈.+–"));
  EXPECT_EQ(seen.at("faults"), "memory");
}

}  // namespace
}  // namespace warpgauge::test
