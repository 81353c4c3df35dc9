// Diverged lanes run lowest segment first. In the order made here they therefore meet where their paths join, and
// lanes that leave a loop wait behind it for the rest, as on the hardware.

#include <algorithm>
#include <numeric>

#include "emulator/decode/draft.hpp"

namespace warpgauge::emulator {
namespace {

constexpr u32 none = ~0U;

std::vector<u32> reverse_postorder(const std::vector<DraftSegment>& segments) {
  std::vector<u32> order;
  std::vector<bool> seen(segments.size());
  std::vector<std::pair<u32, std::size_t>> path;  // with the number of successors left to visit
  const auto visit = [&](u32 segment) {
    if (!seen[segment]) path.emplace_back(segment, segments[segment].successors.size());
    seen[segment] = true;
  };
  for (visit(0); !path.empty();) {
    auto& [segment, left] = path.back();
    if (left > 0) {
      visit(segments[segment].successors[--left]);
    } else {
      order.push_back(segment);
      path.pop_back();
    }
  }
  std::ranges::reverse(order);
  return order;
}

void rearrange(std::vector<DraftSegment>& segments, const std::vector<u32>& order) {
  std::vector<u32> place(segments.size());
  std::vector<DraftSegment> arranged;
  for (const u32 segment : order) {
    place[segment] = arranged.size();
    arranged.push_back(std::move(segments[segment]));
  }
  for (DraftSegment& segment : arranged) {
    for (u32& successor : segment.successors) successor = place[successor];
  }
  segments = std::move(arranged);
}

// For segments in reverse postorder: the header of the innermost loop around each. A header belongs to the loop
// outside its own. A loop that is continued from several places gets one last segment where those lanes meet.
std::vector<u32> find_loops(std::vector<DraftSegment>& segments) {
  const std::vector<std::vector<u32>> predecessors = predecessors_of(segments);
  std::vector<u32> loop_of(segments.size(), none), seen_for(segments.size(), none);
  for (u32 header = predecessors.size(); header-- > 0;) {
    std::vector<u32> latches = predecessors[header];
    std::erase_if(latches, [&](u32 segment) { return segment < header; });
    for (std::vector<u32> work = latches; !work.empty();) {
      const u32 segment = work.back();
      work.pop_back();
      if (segment <= header || seen_for[segment] == header) continue;
      seen_for[segment] = header;
      if (loop_of[segment] == none) loop_of[segment] = header;
      work.insert(work.end(), predecessors[segment].begin(), predecessors[segment].end());
    }
    if (latches.empty() || (latches.size() == 1 && (latches[0] == header || loop_of[latches[0]] == header))) continue;
    for (const u32 latch : latches) std::ranges::replace(segments[latch].successors, header, u32(segments.size()));
    segments.push_back({.exit = ExitKind::jump, .successors = {header}});
    loop_of.push_back(header);
  }
  return loop_of;
}

}  // namespace

std::vector<std::vector<u32>> predecessors_of(const std::vector<DraftSegment>& segments) {
  std::vector<std::vector<u32>> predecessors(segments.size());
  for (u32 segment = 0; segment < segments.size(); ++segment) {
    for (const u32 successor : segments[segment].successors) predecessors[successor].push_back(segment);
  }
  return predecessors;
}

void order_segments(Draft& draft) {
  std::vector<DraftSegment>& segments = draft.segments;
  rearrange(segments, reverse_postorder(segments));
  const std::vector<u32> loop_of = find_loops(segments);

  std::vector<std::vector<u32>> keys(segments.size());  // the headers around a segment from the outside in, then itself
  for (u32 segment = 0; segment < segments.size(); ++segment) {
    if (loop_of[segment] != none) keys[segment] = keys[loop_of[segment]];
    keys[segment].push_back(segment);
  }
  std::vector<u32> order(segments.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](u32 a, u32 b) { return keys[a] < keys[b]; });
  rearrange(segments, order);
}

}  // namespace warpgauge::emulator
