#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace warpgauge {

// An installed CUDA toolkit.
struct Toolkit {
  std::filesystem::path root;

  std::filesystem::path tool(const char* name) const { return root / "bin" / name; }

  // Those that exist, of the folders where its shared libraries can be.
  std::vector<std::string> library_folders() const;

  std::string version() const;  // "13.0.88"

  // The compute capabilities that its nvcc builds for, in rising order.
  std::vector<int> architectures() const;
};

// Asks the same locator as the build does.
std::optional<Toolkit> find_toolkit();

}  // namespace warpgauge
