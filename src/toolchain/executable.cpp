#include "toolchain/executable.hpp"

#include <algorithm>

#include "base/process.hpp"
#include "base/text.hpp"

namespace warpgauge {

bool Linkage::has_static_runtime() const {
  const auto is_runtime = [](const std::string& name) { return name.starts_with("libcudart"); };
  return has_device_code && std::ranges::none_of(needed_libraries, is_runtime);
}

Linkage read_linkage(const std::filesystem::path& executable) {
  if (!find_executable("readelf")) return {};
  const std::string listing = capture({{"readelf", "-dSW", std::filesystem::absolute(executable)}}).output;
  Linkage linkage{.has_device_code = contains(listing, " .nv_fatbin ")};
  for (const std::string_view line : split(listing, '\n')) {
    const std::size_t open = line.find('[');
    if (contains(line, "(NEEDED)"))
      linkage.needed_libraries.emplace_back(line.substr(open + 1, line.rfind(']') - open - 1));
  }
  return linkage;
}

}  // namespace warpgauge
