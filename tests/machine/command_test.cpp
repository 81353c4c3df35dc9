#include "gpus/profile.hpp"
#include "support/support.hpp"

namespace warpgauge::test {
namespace {

namespace fs = std::filesystem;

class GpusCommand : public testing::Test {
 protected:
  GpusCommand() { fs::create_directories(folder); }

  Captured gpus(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), "gpus");
    return run_warpgauge(home, arguments);
  }

  TemporaryFolder home;
  fs::path folder = home / "warpgauge/gpus";
};

TEST_F(GpusCommand, OldCardsAreComparedByWhatLimitsThem) {
  const std::string output = gpus({"8600 GT", "GTX 280"}).output;
  EXPECT_THAT(output, testing::ContainsRegex("6.3 times the speed of.*memory-bound,.and.8.2.times"));
  EXPECT_THAT(output, testing::ContainsRegex("Cores +32 +240 +7.5\n +Multiprocessors +4 +30 +7.5"));
  EXPECT_THAT(gpus({"gt-540m", "gt-330m"}).output, testing::ContainsRegex("330M.has.no.double.precision"));
  EXPECT_THAT(gpus({"8600-gt", "gtx-280", "--json", "-"}).output, HasSubstr(R"("bandwidth_ratio":6.32)"));
}

TEST_F(GpusCommand, EveryViewFitsWithoutBeingCut) {
  for (const Captured& result : {gpus({}), gpus({"h100"}), gpus({"h100", "h200", "3060 mobile"})}) {
    EXPECT_THAT(result.output, HasSubstr("h100-sxm"));
    EXPECT_THAT(result.output, Not(HasSubstr("…")));
  }
}

TEST_F(GpusCommand, AUsersCardIsListedAndItsNameStaysText) {
  write_file(folder / "mine.csv",
             "id,name,compute_capability,multiprocessors,clock_mhz,memory_gib,bandwidth_gbs\n"
             "mine,=<script>&,8.9,10,1000,4,100\n");
  EXPECT_THAT(gpus({}).output, testing::ContainsRegex("mine +8.9 +10 +2.56"));
  EXPECT_THAT(gpus({"mine", "--html", "-"}).output, HasSubstr("<h2>=&lt;script&gt;&amp;</h2>"));
  EXPECT_THAT(gpus({"mine", "--csv", "-"}).output, HasSubstr("\ngpu,mine,'=<script>&,8.9,2560000000000,"));
}

TEST_F(GpusCommand, BadInputIsRefused) {
  const auto expect_refusal = [&](const std::vector<std::string>& arguments, const char* message) {
    const Captured result = gpus(arguments);
    EXPECT_EQ(result.exit.code, 2);
    EXPECT_THAT(result.errors, HasSubstr(message));
  };
  expect_refusal({"h100", "rtx 4091"}, "the nearest are rtx-4090");
  expect_refusal({"h100", "--measure"}, "excludes");
  expect_refusal({"--csv", folder / "list.csv"}, "another folder");
  write_file(folder / "theirs.json", "{");
  expect_refusal({}, "theirs.json: this is not a whole profile");
}

TEST_F(GpusCommand, WithNoGpuTheCpuIsMeasuredAlone) {
  if (gpu_present()) GTEST_SKIP() << "needs a machine with no GPU";
  EXPECT_THAT(gpus({"--measure"}).output, HasSubstr("This machine has no GPU"));
  const Profile profile = profile_from_json(read_file(folder / "cpu.json"), "cpu.json");
  EXPECT_FALSE(profile.gpu);
  // No core is this fast, so more would mean that the compiler had removed the work.
  EXPECT_LT(profile.cpu.bandwidth / profile.cpu.threads, 2e11);
  EXPECT_LT(profile.cpu.fp32_flops / profile.cpu.threads, 5e11);
  EXPECT_EQ(gpus({}).exit.code, 0);
}

TEST(PublicLibrary, AProgramBuildsAgainstItAndStartsWithNoDriver) {
  if (gpu_present()) GTEST_SKIP() << "needs a machine with no GPU";
  const TemporaryFolder folder;
  write_file(folder / "user.cpp", R"(#include <warpgauge/measure.hpp>
    #include <cstdio>
    #include <stdexcept>
    int main() try { warpgauge::measure([](warpgauge::Stream) {}); }
    catch (const std::runtime_error& error) { std::puts(error.what()); })");
  const Captured built = capture({{"c++", "-I", source_path("include"), folder / "user.cpp", "-o", folder / "user",
                                   build_path("lib/libwarpgauge.so")}});
  ASSERT_EQ(built.exit.code, 0) << built.errors;
  EXPECT_THAT(capture({{folder / "user"}, {{"LD_LIBRARY_PATH", build_path("lib")}}}).output,
              HasSubstr("there is no GPU to use"));
}

}  // namespace
}  // namespace warpgauge::test
