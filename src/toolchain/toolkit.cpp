#include "toolchain/toolkit.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace warpgauge {

std::vector<std::string> Toolkit::library_folders() const {
  std::vector<std::string> folders;
  for (const char* name : {"lib64", "lib", "extras/CUPTI/lib64", "lib/x86_64-linux-gnu"}) {
    if (std::filesystem::is_directory(root / name)) folders.push_back(root / name);
  }
  return folders;
}

std::string Toolkit::version() const {
  const std::string text = capture({{tool("nvcc"), "--version"}}).output;  // "... release 13.0, V13.0.88"
  const std::size_t mark = text.find(", V");
  return mark == std::string::npos ? "" : text.substr(mark + 3, text.find('\n', mark) - mark - 3);
}

std::vector<int> Toolkit::architectures() const {
  const std::string list = capture({{tool("nvcc"), "--list-gpu-arch"}}).output;  // "compute_75" a line
  std::vector<int> capabilities;
  for (const std::string_view line : split(trim(list), '\n')) {
    if (line.starts_with("compute_")) capabilities.push_back(std::stoi(std::string(line.substr(line.find('_') + 1))));
  }
  if (capabilities.empty()) throw Error("{} lists no architecture that it builds for", tool("nvcc").string());
  std::ranges::sort(capabilities);
  return capabilities;
}

std::optional<Toolkit> find_toolkit() {
  // scripts/build puts NVIDIA's wheels in .toolkit, beside the build folder.
  const std::filesystem::path folder = private_folder();
  const Captured found = capture({{folder / "locate-toolkit", folder / "../../../.toolkit"}});
  if (found.exit.code != 0) return std::nullopt;
  return Toolkit{trim(found.output)};
}

}  // namespace warpgauge
