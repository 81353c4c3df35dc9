#include "html/browser.hpp"
#include "html/records.hpp"
#include "support/support.hpp"

namespace warpgauge::test {
namespace {

using testing::EndsWith;
using testing::StartsWith;

TEST(PageTimeline, ZoomsAndPansByWheelDragKeysAndOverview) {
  const Notes seen = drive(trainer_record(), R"(
    note("start", inView());
    note("page scrolls", wheel(spot(0.5, 2), 100));
    note("page scrolls while zooming", wheel(spot(0, 2), -Math.log(2) / zoomPerWheelPixel));
    note("wheel", inView());
    drag(spot(0.8, 2), spot(0.4, 2));
    note("drag", inView());
    press(".plot", "ArrowRight");
    note("arrow", inView());
    press(".plot", "+");
    note("plus", inView());
    press(".plot", "0");
    note("zero", inView());
    drag({ ...spot(0.1, 2), shiftKey: true }, spot(0.3, 2));
    note("measured", inView());
    drag(spot(0.5, 0), spot(0.9, 0), ".overview");
    note("overview", inView());
    for (let i = 0; i < 100; ++i) wheel(spot(0.5, 2), -500);
    note("deepest", inView());
    click("#timeline button", "Reset");
    note("reset", inView());
  )");
  EXPECT_EQ(seen.at("start"), "Showing 10.0 s");
  EXPECT_EQ(seen.at("page scrolls"), "true");
  EXPECT_EQ(seen.at("page scrolls while zooming"), "false");
  EXPECT_EQ(seen.at("wheel"), "Showing 5.00 s");
  EXPECT_EQ(seen.at("drag"), "Showing 5.00 s from 2.00 s");
  EXPECT_EQ(seen.at("arrow"), "Showing 5.00 s from 2.75 s");
  EXPECT_EQ(seen.at("plus"), "Showing 3.33 s from 3.58 s");
  EXPECT_EQ(seen.at("zero"), "Showing 10.0 s");
  EXPECT_EQ(seen.at("measured"), "Showing 2.00 s from 1.00 s");
  EXPECT_EQ(seen.at("overview"), "Showing 4.00 s from 5.00 s");
  EXPECT_THAT(seen.at("deepest"), StartsWith("Showing 50 ns from "));
  EXPECT_EQ(seen.at("reset"), "Showing 10.0 s");
}

TEST(PageTimeline, ShowsTheShortestKernelAndMergedAndNestedSpans) {
  const Notes seen = drive(trainer_record(), R"(
    const below = (where, pixels) => ({ ...where, clientY: where.clientY + pixels });
    const hover = (where) => (point("move", where), texts(".tooltip:not([hidden]) > *"));
    note("blink's paint", [paintAt(spot(0.901, 2)), paintAt(spot(0.902, 3))]);
    note("kernel colour", themeValue("kernels-0"));
    note("blink", hover(spot(0.9, 2)));
    note("nothing", hover(spot(0.97, 2)));
    note("merged", hover(spot(0.66, 3)));
    note("merged top", paintAt(spot(0.66, 3)));
    note("merged bottom", paintAt(below(spot(0.66, 3), 14)));
    drag(spot(0.9, 2), spot(0.9, 2));
    note("clicked", inView());
    click("#findings button", "Show in timeline");
    note("finding", [inView(), one(".selected .name").textContent]);
    click("#kernels .opens", "gather");
    note("row", inView());
    note("outer", hover(spot(0.5, 0))[0]);
    note("inner", hover(below(spot(0.5, 0), rowHeight))[0]);
    press(".plot", "n");
    note("next", [inView(), one(".selected .note").textContent]);
    enter("#timeline input", "PAGEABLE");
    note("found", [inView(), one(".selected .name").textContent]);
  )");
  EXPECT_EQ(seen.at("blink's paint"), seen.at("kernel colour") + "ff|#00000000");
  EXPECT_THAT(seen.at("blink"), StartsWith("blink|1.00 µs|GPU 0 stream 7, at 9.000"));
  EXPECT_EQ(seen.at("nothing"), "");
  EXPECT_THAT(seen.at("merged"), HasSubstr("5,001 spans"));
  EXPECT_THAT(seen.at("merged"), HasSubstr("50.0 ms busy in 200 ms (25%)"));
  EXPECT_THAT(seen.at("merged top"), EndsWith("66"));
  EXPECT_THAT(seen.at("merged bottom"), EndsWith("ff"));
  EXPECT_THAT(seen.at("clicked"), StartsWith("Showing 3.00 µs from 8.999"));
  EXPECT_EQ(seen.at("finding"), "Showing 12.0 ms from 1.017\u202f0 s|update");
  EXPECT_EQ(seen.at("row"), "Showing 60.0 ms from 980.0 ms");
  EXPECT_EQ(seen.at("found"), "Showing 4.50 s from 5.50 s|host to device, pageable");
  EXPECT_EQ(seen.at("outer"), "step");
  EXPECT_EQ(seen.at("inner"), "forward");
  EXPECT_EQ(seen.at("next"), "Showing 60.0 ms from 1.030\u202f0 s|2 of 101");
}

}  // namespace
}  // namespace warpgauge::test
