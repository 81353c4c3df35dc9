#pragma once

#include "support/records.hpp"

namespace warpgauge::test {

// An outcome, with the parts that these tests look at close to hand.
struct Emulated : Captured {
  Record record;

  const Kernel& kernel(const std::string& name) const { return test::kernel(record, name); }

  std::vector<KernelFault> faults(const std::string& name) const {
    const auto found = std::ranges::find(record.faulty_kernels, name, &FaultyKernel::name);
    return found == record.faulty_kernels.end() ? std::vector<KernelFault>{} : found->faults;
  }
};

inline Emulated emulate(std::vector<std::string> arguments) {
  auto [captured, record] = run_and_read(Device::emulator, std::move(arguments));
  return {std::move(captured), std::move(record)};
}

// One of those in programs/.
inline Emulated run_scenario(const std::string& name, std::vector<std::string> options = {}) {
  options.insert(options.end(), {build_path("test-bin/standin_scenarios"), "--", name});
  return emulate(options);
}

}  // namespace warpgauge::test
