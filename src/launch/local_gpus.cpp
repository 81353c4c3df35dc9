#include "launch/local_gpus.hpp"

#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace warpgauge {

LocalGpus find_local_gpus() {
  constexpr std::string_view before_version = "libcuda.so.";
  const std::string facts = capture({{private_folder() / "warpgauge_cards"}}).output;
  LocalGpus gpus;
  for (const std::string_view line : split(facts, '\n')) {
    const std::string value(line.substr(line.find(' ') + 1));
    if (line.starts_with("capability ")) gpus.capabilities.push_back(std::stoi(value));
    if (line.starts_with("problem ")) gpus.problem = value;
    const bool has_version = value.starts_with(before_version) && value != "libcuda.so.1";
    if (line.starts_with("library ") && has_version) gpus.driver = value.substr(before_version.size());
  }
  return gpus;
}

}  // namespace warpgauge
