#pragma once

#include "record/json.hpp"
#include "support/support.hpp"

namespace warpgauge::test {

struct Emulated : Captured {
  Record record;

  const Kernel& kernel(const std::string& name) const {
    for (const Kernel& kernel : record.kernels) {
      if (kernel.name == name) return kernel;
    }
    throw Error("the record has no kernel {}:\n{}", name, errors);
  }

  std::vector<KernelFault> faults(const std::string& name) const {
    for (const FaultyKernel& kernel : record.faulty_kernels) {
      if (kernel.name == name) return kernel.faults;
    }
    return {};
  }

  // Standard error, with the report's wrapped lines joined again.
  std::string message() const {
    std::string text;
    for (const char letter : errors) {
      const bool blank = letter == ' ' || letter == '\n';
      if (!blank || !text.ends_with(' ')) text += blank ? ' ' : letter;
    }
    return text;
  }
};

// `warpgauge run --emulate` with these arguments.
inline Emulated emulate(std::vector<std::string> arguments) {
  const TemporaryFolder home;
  arguments.insert(arguments.begin(), {"run", "--emulate", "--json", home / "record.json"});
  Emulated run{run_warpgauge(home, arguments)};
  if (std::filesystem::exists(home / "record.json")) run.record = record_from_json(read_file(home / "record.json"));
  return run;
}

// One of those in programs/.
inline Emulated run_scenario(const std::string& name, std::vector<std::string> options = {}) {
  options.insert(options.end(), {build_path("tests/bin/standin_scenarios"), "--", name});
  return emulate(options);
}

}  // namespace warpgauge::test
