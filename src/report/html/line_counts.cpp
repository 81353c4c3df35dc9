#include "report/html/line_counts.hpp"

#include <algorithm>
#include <map>

namespace warpgauge {
namespace {

std::vector<LineCounts> busiest_lines_first(const Kernel& kernel) {
  double launches = 0;
  for (const LaunchGroup& group : kernel.groups) launches += group.profile ? static_cast<double>(group.launches()) : 0;
  std::map<Location, Counts> means;
  for (const LaunchGroup& group : kernel.groups) {
    if (!group.profile) continue;
    for (const LineCounts& line : group.profile->lines) {
      if (line.location.line > 0)
        means[line.location].add(line.counts, static_cast<double>(group.launches()) / launches);
    }
  }
  std::vector<LineCounts> lines;
  lines.reserve(means.size());
  for (const auto& [location, counts] : means) lines.push_back({location, counts});
  std::ranges::stable_sort(lines, std::greater{}, [](const LineCounts& line) { return line.counts.warp_instructions; });
  return lines;
}

}  // namespace

Annotations annotate_lines(const Record& record) {
  Annotations annotations;
  std::size_t room = Annotations::max_lines;
  for (std::uint32_t index = 0; index < record.kernels.size(); ++index) {
    std::vector<LineCounts> lines = busiest_lines_first(record.kernels[index]);
    const std::size_t kept = std::min(lines.size(), room);
    annotations.omitted_lines += lines.size() - kept;
    room -= kept;
    lines.resize(kept);
    if (kept > 0) annotations.kernels.push_back({index, std::move(lines)});
  }
  return annotations;
}

}  // namespace warpgauge
