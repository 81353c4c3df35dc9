#pragma once

// The part of recording that needs events in the order of time. The GPU's records arrive long after the calls around
// them, so events wait in a buffer of fixed size, and the older half is sorted and worked off whenever it fills.

#include <variant>

#include "launch/recorder/clock_reads.hpp"
#include "launch/recorder/host_table.hpp"
#include "launch/recorder/kernel_table.hpp"
#include "launch/recorder/pacing.hpp"
#include "launch/recorder/ranges.hpp"
#include "launch/recorder/timeline_builder.hpp"

namespace warpgauge::recorder {

struct HostSpan {
  Nanoseconds end;
  Phase phase;
  std::uint32_t thread;
  Name call;  // null for an interlude
  const Site* site;
  bool blocks;
};

struct KernelRun {
  events::Kernel event;
  Name name;
  std::uint32_t gpu;
};

struct CopyRun {
  events::Copy event;
  std::uint32_t gpu;
};

// A range that --range selects opens (+1) or closes (-1).
struct ScopeChange {
  int step;
};

class Analysis {
 public:
  using Happening = std::variant<HostSpan, KernelRun, CopyRun, ScopeChange>;

  Analysis(Nanoseconds start, const Narrowing& narrowing);

  void add(ProcessState& process, Nanoseconds start, const Happening& happening);
  void add_range(ProcessState& process, const OpenRange& range, Nanoseconds end);

  // Needs record.gpus.
  void finish(Record& record, Nanoseconds end, bool sampling);

  Sites sites;
  Ranges ranges;
  KernelTable kernels;
  HostTable host;

 private:
  struct Waiting {
    Nanoseconds start;
    ProcessState* process;
    Happening happening;
  };

  void work_off(std::size_t count);
  void take(ProcessState& process, Nanoseconds start, const HostSpan& span);
  void take(ProcessState& process, Nanoseconds start, const KernelRun& kernel);
  void take(ProcessState& process, Nanoseconds start, const CopyRun& copy);
  void take(ProcessState& process, Nanoseconds start, const ScopeChange& change);
  bool in_window(Nanoseconds start) const { return start >= from_ && start < until_; }
  void draw(const LaneKey& lane, Name label, Phase phase, Nanoseconds start, Nanoseconds end);

  Nanoseconds from_, until_, gpu_busy_until_ = 0;
  std::vector<Waiting> waiting_;
  WallTime wall_;
  TimelineBuilder timeline_;
  PacingTracker pacing_;
  ClockReadTracker clock_reads_;
  std::array<std::string, phase_count> phase_labels_;
  std::map<std::pair<Direction, MemoryKind>, std::string> copy_labels_;
};

}  // namespace warpgauge::recorder
