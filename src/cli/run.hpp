#pragma once

// What the commands that run a program share.

#include "cli/commands.hpp"
#include "launch/run.hpp"

namespace warpgauge::cli {

struct RunOptions {
  RunRequest request;
  std::vector<std::string> nvcc_flags;
  Outputs outputs;
};

// --nvcc-flags, --no-counts, the emulator's options but for its card, and those that narrow a run.
void add_running_options(CLI::App& command, RunOptions& options);

// Checks that the reports and the record can be written, runs the program, and finds the causes in its record.
RunResult record_program(const RunOptions& options, const Invocation& invocation);

}  // namespace warpgauge::cli
