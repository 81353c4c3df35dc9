#pragma once

// Each command adds itself to the command line, and says what to do if it is chosen.

#include <CLI/CLI.hpp>
#include <functional>

#include "cli/outputs.hpp"

namespace warpgauge::cli {

struct Invocation {
  std::vector<std::string> words;      // all that come before --
  std::vector<std::string> arguments;  // those after it, which are the program's
  std::function<int()> action;         // returns the exit status
};

void add_run(CLI::App& app, Invocation& invocation);
void add_predict(CLI::App& app, Invocation& invocation);
void add_report(CLI::App& app, Invocation& invocation);
void add_gpus(CLI::App& app, Invocation& invocation);

struct OutputHelp {
  const char* json = "The whole record";
  const char* csv = "One row a kernel and launch shape";
  const char* html = "One offline page, with a timeline";
};

inline void add_output_options(CLI::App& command, Outputs& outputs, const OutputHelp& helps = {}) {
  const auto add = [&](const char* flag, std::optional<std::string>& path, const char* help) {
    command.add_option_function<std::string>(
               flag, [&path](const std::string& given) { path = given; }, help)
        ->type_name("FILE")
        ->group("Reports (- is standard output)");
  };
  add("--json", outputs.json, helps.json);
  add("--csv", outputs.csv, helps.csv);
  add("--html", outputs.html, helps.html);
}

}  // namespace warpgauge::cli
