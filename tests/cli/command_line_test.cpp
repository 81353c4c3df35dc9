#include "record/json.hpp"
#include "support/records.hpp"

namespace warpgauge::test {
namespace {

namespace fs = std::filesystem;

class CommandLine : public testing::Test {
 protected:
  void expect_refusal(const std::vector<std::string>& arguments, const std::string& message) const {
    const Captured result = run_warpgauge(home, arguments);
    EXPECT_EQ(result.exit.code, 2) << message;
    EXPECT_THAT(result.errors, HasSubstr(message));
    EXPECT_EQ(result.output, "") << message;
  }

  TemporaryFolder home;
};

TEST_F(CommandLine, ABadOutputPathFailsBeforeTheProgramStarts) {
  expect_refusal({"run", "--html", home / "missing/page.html", "--", "echo", "ran"}, "cannot write");
  expect_refusal({"run", "--json", "-", "--csv", "-", "--", "echo", "ran"}, "two reports would go to standard output");
}

TEST_F(CommandLine, AReportNeverOverwritesASource) {
  write_file(home / "a.cu", "precious");
  expect_refusal({"run", "--json", home / "a.cu", "--", "echo", "ran"}, "would overwrite");
  EXPECT_EQ(read_file(home / "a.cu"), "precious");
}

TEST_F(CommandLine, MistakesAreNamed) {
  expect_refusal({"run"}, "name a source file or an executable");
  expect_refusal({"run", "absent.cu"}, "absent.cu: there is no such file");
  expect_refusal({"run", "--", "absent-command"}, "absent-command: there is no such file or command");
  expect_refusal({"run", "echo", "4096"}, "the program's own arguments go after --");
  expect_refusal({"run", "--delay", "soon", "echo"}, "'soon' is not a positive number of seconds");
  expect_refusal({"run", "--emulate", "--gpu", "h300", "echo"}, "the nearest are h200");
  write_file(home / "wide.cu", std::string("\xFF\xFE#\0", 4));
  expect_refusal({"run", home / "wide.cu"}, "wide.cu is saved as UTF-16");
  expect_refusal({"report", "last"}, "there is no last record yet");
  expect_refusal({"report", source_path("CMakeLists.txt")}, "CMakeLists.txt: this is not a whole warpgauge record");
}

TEST_F(CommandLine, ACompileErrorShowsNvccsMessageAndWhatCuda13Removed) {
  write_file(home / "old.cu", "\nint main() { cudaThreadSynchronize(); return missing; }\n");
  const Captured result = run_warpgauge(home, {"run", home / "old.cu"});
  EXPECT_EQ(result.exit.code, 2);
  EXPECT_THAT(result.errors, HasSubstr("old.cu(2): error: identifier \"missing\" is undefined"));
  const bool removed = result.errors.find("\"cudaThreadSynchronize\" is undefined") != std::string::npos;
  EXPECT_EQ(result.errors.find("CUDA 13 removed cudaThreadSynchronize; use cudaDeviceSynchronize") != std::string::npos,
            removed);
}

TEST_F(CommandLine, InputAndArgumentsReachTheProgramUntouched) {
  const Captured result = capture(
      {{"sh", "-c", R"(echo in | "$0" run -- sh -c 'cat; echo "$1"' sh '--json $x')", build_path("bin/warpgauge")},
       {{"XDG_DATA_HOME", home.path()}}});
  EXPECT_EQ(result.output, "in\n--json $x\n");
}

TEST_F(CommandLine, ReportRendersTheLastRunAgain) {
  const Captured run =
      run_warpgauge(home, {"run", "--emulate", test_program("features", Device::emulator), "--", "ranges"});
  const Captured report = run_warpgauge(home, {"report", "last", "--csv", home / "a.csv", "--html", home / "a.html"});
  EXPECT_THAT(report.output, HasSubstr("step/update"));
  EXPECT_THAT(run.errors, HasSubstr(report.output));
  EXPECT_THAT(read_file(home / "a.csv"), HasSubstr("\nother_work,predicted,"));
  EXPECT_THAT(read_file(home / "a.html"), HasSubstr("other_work"));
  EXPECT_EQ(kernel(record_from_json(run_warpgauge(home, {"report", "--json", "-"}).output), "work").launches, 4);
}

TEST_F(CommandLine, AnInstalledTreeWorksWhereverItIsMoved) {
  ASSERT_EQ(capture({{CMAKE_COMMAND, "--install", build_path(""), "--prefix", home / "first"}}).exit.code, 0);
  const fs::path tree = home / "moved here";
  fs::rename(home / "first", tree);
  const std::string libraries = capture({{"ldd", tree / "bin/warpgauge"}}).output;
  EXPECT_THAT(libraries, testing::ContainsRegex("libfmt[^\n]*moved here"));
  EXPECT_THAT(libraries, Not(testing::ContainsRegex("libcu|libnv")));
  const Captured result =
      capture({{tree / "bin/warpgauge", "run", "--emulate", test_program("features", Device::emulator), "--", "graph"},
               {{"XDG_DATA_HOME", home.path()}}});
  EXPECT_EQ(result.output, "12\n") << result.errors;
}

TEST_F(CommandLine, TheTracerExportsOnlyItsEntryPoint) {
  const Captured symbols = capture(
      {{"nm", "-D", "--defined-only", "--format=just-symbols", build_path("lib/warpgauge/libwarpgauge_tracer.so")}});
  EXPECT_EQ(symbols.output, "InitializeInjection\n");
}

}  // namespace
}  // namespace warpgauge::test
