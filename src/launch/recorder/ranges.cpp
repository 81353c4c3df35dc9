#include "launch/recorder/ranges.hpp"

#include <ranges>

#include "base/text.hpp"

namespace warpgauge::recorder {
namespace {

constexpr std::size_t max_nodes = 2000, max_open = 256;

}  // namespace

void RangeNode::add_kernel(Seconds time) {
  for (RangeNode* node = this; node != nullptr; node = node->parent) {
    ++node->totals.launches;
    node->totals.kernel_seconds += time;
  }
}

void RangeNode::add_copy(Seconds time) {
  for (RangeNode* node = this; node != nullptr; node = node->parent) node->totals.copy_seconds += time;
}

// Names such as "step 1234" would grow without bound. Past a limit, new ones are pooled.
RangeNode& Ranges::node_for(RangeNode* parent, std::string name) {
  const std::string path = parent != nullptr ? parent->totals.name + "/" + name : name;
  const bool selected = !pattern_.empty() && (selects(parent) || matches(pattern_, name) || matches(pattern_, path));
  if (nodes_.size() >= max_nodes && !nodes_.contains({parent, name})) {
    name = selected ? "(others that match)" : "(others)";
    RangeNode& pool = nodes_[{nullptr, name}];
    pool.own_name = pool.totals.name = name;
    pool.selected = selected;
    return pool;
  }
  const RangeNode fresh{parent, name, parent != nullptr ? parent->depth + 1 : 0, selected, {path}};
  return nodes_.try_emplace({parent, std::move(name)}, fresh).first->second;
}

const OpenRange& Ranges::open(ProcessState& process, const events::Range& event, std::string_view name) {
  if (process.ranges.size() == max_open) process.ranges.erase(process.ranges.begin());  // it forgets to close them
  RangeNode* parent = nullptr;
  for (const OpenRange& range : process.ranges) {
    if (event.id == 0 && range.id == 0 && range.thread == event.thread) parent = range.node;
  }
  RangeNode& node = node_for(parent, name.empty() ? "(unnamed)" : std::string(name));
  return process.ranges.emplace_back(OpenRange{&node, event.time, event.thread, event.id, event.paused});
}

std::optional<OpenRange> Ranges::close(ProcessState& process, const events::Range& event) {
  for (auto range = process.ranges.end(); range != process.ranges.begin();) {
    --range;
    if (range->id != event.id || (event.id == 0 && range->thread != event.thread)) continue;
    OpenRange closed = *range;
    closed.paused = event.paused - closed.paused;
    process.ranges.erase(range);
    return closed;
  }
  return std::nullopt;
}

RangeNode* Ranges::current(const ProcessState& process, std::uint32_t thread) {
  for (const OpenRange& range : process.ranges | std::views::reverse) {
    if (range.thread == thread) return range.node;
  }
  return process.ranges.empty() ? nullptr : process.ranges.back().node;
}

std::vector<Range> Ranges::finish() const {
  std::vector<Range> ranges;
  for (const auto& [key, node] : nodes_) {
    if (selects(&node) && (node.totals.count != 0 || node.totals.launches != 0)) ranges.push_back(node.totals);
  }
  std::ranges::sort(ranges, {}, [](const Range& range) {
    return std::tuple(-range.kernel_seconds - range.copy_seconds, -range.host_seconds, range.name);
  });
  return ranges;
}

}  // namespace warpgauge::recorder
