#pragma once

#include "toolchain/toolkit.hpp"

namespace warpgauge {

struct BuildRequest {
  std::vector<std::filesystem::path> sources;
  std::vector<std::string> flags;  // the user's, which win over ours
  std::vector<int> capabilities;   // of the cards that will run it
  bool shared_runtime = false;
};

// Whether nvcc takes a file of this name as input.
bool is_source(const std::filesystem::path& path);

// Optimised, for these cards, with PTX, line information and the libraries that the sources' headers imply.
std::vector<std::string> nvcc_flags(const Toolkit& toolkit, const BuildRequest& request);

// Returns nvcc's warnings. A failure throws with nvcc's message, and a hint where there is one.
std::string compile(const Toolkit& toolkit, const std::vector<std::filesystem::path>& sources,
                    const std::vector<std::string>& flags, const std::filesystem::path& executable);

}  // namespace warpgauge
