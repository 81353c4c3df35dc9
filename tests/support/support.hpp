#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process.hpp"

namespace warpgauge::test {

using testing::HasSubstr;
using testing::Not;

// A file of the checkout. WARPGAUGE_SOURCE_DIR points elsewhere when the tests were built on another machine.
std::filesystem::path source_path(const std::filesystem::path& relative);

// A file of the tree that holds this test program, such as "bin/warpgauge".
std::filesystem::path build_path(const std::filesystem::path& relative);

// The toolkit's root, and its nvcc run with these arguments. A failure throws with nvcc's message.
std::filesystem::path toolkit_path();
void nvcc(std::vector<std::string> arguments);

// Runs the warpgauge command, with its data folder inside `home`.
Captured run_warpgauge(const TemporaryFolder& home, std::vector<std::string> arguments);

bool gpu_present();

// The text of the Error that `action` throws, or "" if it throws none.
template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

// The base of every suite named ...OnGpu.
class OnGpu : public testing::Test {
 protected:
  void SetUp() override {
    if (!gpu_present()) GTEST_SKIP() << "needs a GPU";
  }
};

}  // namespace warpgauge::test
