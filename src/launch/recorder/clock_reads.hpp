#pragma once

// Finds clock readings that were meant to time a kernel, and came before it ended.

#include <map>

#include "launch/recorder/process_state.hpp"

namespace warpgauge::recorder {

class ClockReadTracker {
 public:
  // A thread's calls and readings, in the order that it made them.
  static void on_call(ThreadState& thread, const events::Call& call);
  static void on_read(ProcessState& process, const events::ClockRead& read, const Site* site);

  void on_kernel(Name kernel, const events::Execution& run, Issuer& launch);

  std::vector<EarlyClockRead> finish(Sites& sites) const;

 private:
  struct Totals {
    Name kernel = nullptr;
    std::uint64_t count = 0;
    Nanoseconds read = 0, missed = 0;
  };

  std::map<const Site*, Totals> by_site_;
};

}  // namespace warpgauge::recorder
