#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpgauge {

// What an executable's file says about its use of CUDA. A script says nothing.
struct Linkage {
  std::vector<std::string> needed_libraries;  // "libcudart.so.13"
  bool has_device_code = false;

  bool has_static_runtime() const;
};

Linkage read_linkage(const std::filesystem::path& executable);

}  // namespace warpgauge
