#pragma once

#include "record/host.hpp"

namespace warpgauge {

struct Lane {
  enum class Kind : std::uint8_t { ranges, thread, stream };

  Kind kind = Kind::thread;
  std::string name;  // "GPU 0 stream 7", "thread 4182"
};
WARPGAUGE_NAMES(Lane::Kind, "ranges", "thread", "stream")
WARPGAUGE_FIELDS(Lane, kind, name)

struct SpanLabel {
  std::string text;  // a kernel's, call's or range's name, or a kind of copy
  Phase phase = Phase::host;
};
WARPGAUGE_FIELDS(SpanLabel, text, phase)

// In a long run, neighbouring short spans of a lane are merged into one, under the label with the most time.
struct Span {
  std::uint32_t lane = 0, label = 0;
  Nanoseconds start = 0, duration = 0;  // from the start of the program
  Nanoseconds busy = 0;                 // the duration less the gaps between merged spans
  std::uint64_t count = 1;

  bool operator==(const Span&) const = default;
};

struct Timeline {
  static constexpr std::size_t max_spans = 60'000;

  std::vector<Lane> lanes;
  std::vector<SpanLabel> labels;
  std::vector<Span> spans;  // by start; on a thread's lane, a span may lie inside an earlier one
};
WARPGAUGE_FIELDS(Timeline, lanes, labels, spans)

// Spans as text: columns of variable-length integers, compressed with zstd, in base64.
std::string pack_spans(const std::vector<Span>& spans);
std::vector<Span> unpack_spans(std::string_view text);

}  // namespace warpgauge
