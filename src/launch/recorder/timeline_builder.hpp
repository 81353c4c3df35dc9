#pragma once

#include <map>

#include "launch/recorder/process_state.hpp"
#include "record/timeline.hpp"

namespace warpgauge::recorder {

struct LaneKey {
  Lane::Kind kind;
  int process;
  std::uint32_t outer, inner;  // a GPU and a stream, or a thread and a depth of nesting

  auto operator<=>(const LaneKey&) const = default;
};

// Keeps a timeline of bounded size. When it is full, short neighbours are merged at twice the earlier resolution.
// The first spans are never merged, so the start of a long loop can still be seen in detail.
class TimelineBuilder {
 public:
  explicit TimelineBuilder(Nanoseconds origin) : origin_(origin) {}

  void add(const LaneKey& lane, Name label, Phase phase, Nanoseconds start, Nanoseconds end);

  Timeline finish();

 private:
  std::uint32_t lane_number(LaneKey key);
  std::uint32_t label_number(Name text, Phase phase);
  void place(const Span& span);
  void coarsen();

  Nanoseconds origin_, resolution_ = 0;
  std::map<LaneKey, std::uint32_t> lanes_;
  std::map<std::pair<Name, Phase>, std::uint32_t> label_numbers_;
  std::vector<SpanLabel> labels_;
  std::vector<Span> spans_;
  std::vector<std::size_t> last_in_lane_;
};

}  // namespace warpgauge::recorder
