#pragma once

#include "base/files.hpp"
#include "base/process.hpp"
#include "launch/run.hpp"
#include "toolchain/toolkit.hpp"

namespace warpgauge {

struct Setup {
  std::filesystem::path folder;  // private to this run
  std::optional<Toolkit> toolkit;
  std::optional<Gpu> emulated;
};

// The command, with the environment that loads the probe and the tracer or the stand-in into it and its children.
// Throws if that cannot work.
Command instrumented(std::vector<std::string> words, const RunRequest& request, const Setup& setup);

}  // namespace warpgauge
