#pragma once

#include "support/records.hpp"

namespace warpgauge::test {

// Tests that must hold on the emulator and on a GPU alike.
class EitherDevice : public testing::TestWithParam<Device> {
 protected:
  void SetUp() override {
    if (GetParam() == Device::gpu && !gpu_present()) GTEST_SKIP() << "needs a GPU";
  }

  static Outcome run(const std::string& program, const std::string& scenario, std::vector<std::string> options = {}) {
    options.insert(options.end(), {test_program(program, GetParam()), "--", scenario});
    return run_and_read(GetParam(), options);
  }
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared
#define ON_EITHER_DEVICE(Suite)                                                 \
  using Suite = EitherDevice;                                                   \
  INSTANTIATE_TEST_SUITE_P(Emulated, Suite, testing::Values(Device::emulator)); \
  INSTANTIATE_TEST_SUITE_P(OnGpu, Suite, testing::Values(Device::gpu))
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace warpgauge::test
