#include "support/support.hpp"

namespace warpgauge::test {
namespace fs = std::filesystem;

fs::path source_path(const fs::path& relative) {
  const char* moved = std::getenv("WARPGAUGE_SOURCE_DIR");
  return (moved != nullptr ? moved : SOURCE_DIR) / relative;
}

fs::path build_path(const fs::path& relative) {
  return fs::canonical("/proc/self/exe").parent_path().parent_path() / relative;
}

fs::path toolkit_path() {
  const std::string line = capture({{source_path("scripts/locate-toolkit"), source_path(".toolkit")}}).output;
  return line.substr(0, line.find('\n'));
}

void nvcc(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), toolkit_path() / "bin/nvcc");
  const Captured result = capture({arguments});
  if (result.exit.code != 0) throw Error("{} failed:\n{}{}", quote_words(arguments), result.output, result.errors);
}

Captured run_warpgauge(const TemporaryFolder& home, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), build_path("bin/warpgauge"));
  return capture({arguments, {{"XDG_DATA_HOME", home.path()}}});
}

bool gpu_present() {
  static const bool present =
      capture({{build_path("lib/warpgauge/warpgauge_cards")}}).output.find("capability") != std::string::npos;
  return present;
}

}  // namespace warpgauge::test
