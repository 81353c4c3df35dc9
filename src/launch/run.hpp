#pragma once

#include <functional>

#include "events/events.hpp"
#include "record/record.hpp"

namespace warpgauge {

using EventObserver =
    std::function<void(int process, events::Type type, std::string_view event, std::string_view text)>;

struct RunRequest {
  std::vector<std::string> program;  // source files, or one executable; empty if `arguments` is the whole command
  std::vector<std::string> arguments;
  std::vector<std::string> nvcc_flags;
  bool emulate = false;
  std::string gpu;  // the card that the emulator stands for; "" for the default
  bool sample = false, counts = true;
  Narrowing narrowing;
  std::string sample_command;  // suggested when emulating takes long
  EventObserver on_event;      // if set, sees each event as it is recorded
};

struct RunResult {
  Record record;            // without findings
  std::string fatal_error;  // set if warpgauge could not do its job
};

// Builds the program if it is source, and runs it once: on the GPU if there is one, and otherwise on the emulator.
RunResult run_program(const RunRequest& request);

}  // namespace warpgauge
