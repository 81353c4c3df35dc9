#include "launch/recorder/timeline_builder.hpp"

#include <fmt/core.h>

#include "record/names.hpp"

namespace warpgauge::recorder {
namespace {

constexpr std::size_t exact_spans = 10'000, max_lanes = 200, max_labels = 4000;
constexpr std::uint32_t others = ~0U;

std::string lane_name(const LaneKey& key, bool several_processes) {
  const std::string process = several_processes ? fmt::format("process {} ", key.process) : "";
  switch (key.kind) {
    case Lane::Kind::ranges: return key.outer == others ? "other ranges" : fmt::format("{}NVTX {}", process, key.outer);
    case Lane::Kind::thread:
      if (key.outer == others) return "other threads";
      return key.outer == 0 ? process + "driver" : fmt::format("{}thread {}", process, key.outer);
    default:
      return key.outer == others ? "other streams" : fmt::format("{}GPU {} stream {}", process, key.outer, key.inner);
  }
}

}  // namespace

std::uint32_t TimelineBuilder::lane_number(LaneKey key) {
  if (lanes_.size() >= max_lanes && !lanes_.contains(key)) key = {key.kind, lanes_.begin()->first.process, others, 0};
  const std::uint32_t number = lanes_.try_emplace(key, lanes_.size()).first->second;
  last_in_lane_.resize(lanes_.size());
  return number;
}

std::uint32_t TimelineBuilder::label_number(Name text, Phase phase) {
  if (labels_.size() >= max_labels && !label_numbers_.contains({text, phase})) text = nullptr;
  const auto [entry, is_new] = label_numbers_.try_emplace({text, phase}, labels_.size());
  if (is_new)
    labels_.push_back({text == nullptr ? "(other)" : phase == Phase::kernels ? function_name(*text) : *text, phase});
  return entry->second;
}

void TimelineBuilder::place(const Span& span) {
  std::size_t& last_index = last_in_lane_[span.lane];
  if (last_index >= exact_spans) {
    Span& last = spans_[last_index];
    const Nanoseconds start = std::min(last.start, span.start);
    const Nanoseconds duration = std::max(last.start + last.duration, span.start + span.duration) - start;
    if (duration <= resolution_) {
      const std::uint32_t label = span.busy > last.busy ? span.label : last.label;
      last = {span.lane, label, start, duration, std::min(last.busy + span.busy, duration), last.count + span.count};
      return;
    }
  }
  last_index = spans_.size();
  spans_.push_back(span);
}

void TimelineBuilder::coarsen() {
  constexpr Nanoseconds finest = 1000;
  while (spans_.size() > Timeline::max_spans * 3 / 4) {
    resolution_ = std::max(2 * resolution_, finest);
    std::ranges::fill(last_in_lane_, 0);
    for (const Span& span : std::exchange(spans_, {})) place(span);
  }
}

void TimelineBuilder::add(const LaneKey& lane, Name label, Phase phase, Nanoseconds start, Nanoseconds end) {
  start = std::max(start, origin_);
  const Nanoseconds duration = std::max<Nanoseconds>(end - start, 0);
  if (spans_.size() == Timeline::max_spans) coarsen();
  place({lane_number(lane), label_number(label, phase), start - origin_, duration, duration});
}

// Lanes are numbered anew, so that ranges come first, then threads, then streams.
Timeline TimelineBuilder::finish() {
  Timeline timeline{.labels = std::move(labels_), .spans = std::move(spans_)};
  const bool several_processes = std::ranges::any_of(
      lanes_, [&](const auto& lane) { return lane.first.process != lanes_.begin()->first.process; });
  std::vector<std::uint32_t> renumbered(lanes_.size());
  for (const auto& [key, number] : lanes_) {
    renumbered[number] = timeline.lanes.size();
    timeline.lanes.push_back({key.kind, lane_name(key, several_processes)});
  }
  for (Span& span : timeline.spans) span.lane = renumbered[span.lane];
  std::ranges::stable_sort(timeline.spans, {}, [](const Span& span) { return std::pair(span.start, -span.duration); });
  return timeline;
}

}  // namespace warpgauge::recorder
