#include <fmt/core.h>

#include "cli/commands.hpp"

namespace warpgauge::cli {
namespace {

constexpr int failure_status = 2;

int run_command_line(const std::vector<std::string>& words) {
  const auto separator = std::ranges::find(words, "--");
  Invocation invocation{{words.begin(), separator},
                        {separator == words.end() ? separator : separator + 1, words.end()}};

  CLI::App app("Where a CUDA program's time goes, why, and what would be faster.", "warpgauge");
  app.set_version_flag("--version", "warpgauge " WARPGAUGE_VERSION);
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(26);
  add_run(app, invocation);
  add_predict(app, invocation);
  add_report(app, invocation);
  add_gpus(app, invocation);
  try {
    app.parse(std::vector<std::string>(invocation.words.rbegin(), invocation.words.rend() - 1));
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    fmt::print(stderr, "error: {}\nSee --help. A program's own options go after --.\n", error.what());
    return failure_status;
  }
  if (invocation.action) return invocation.action();
  fmt::print(stderr, "{}", app.help());
  return failure_status;
}

}  // namespace
}  // namespace warpgauge::cli

int main(int argc, char** argv) try {
  return warpgauge::cli::run_command_line({argv, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return warpgauge::cli::failure_status;
}
