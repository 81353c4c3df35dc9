#pragma once

// Why the GPU sat idle between one kernel and the next.

#include "launch/recorder/process_state.hpp"
#include "launch/recorder/wall_time.hpp"

namespace warpgauge::recorder {

class PacingTracker {
 public:
  // Each of a thread's calls and clock readings, in the order that it made them. `issuer` is null unless the call
  // launches.
  static void on_call(ProcessState& process, const events::Call& call, Name name, const Site* site, Issuer* issuer);
  static void on_clock_read(ThreadState& thread);

  // Copies and kernels, in the order that they started. `elapsed` is the wall time up to the kernel's start.
  void on_copy(const events::Copy& copy);
  void on_kernel(const ProcessState& process, const events::Kernel& kernel, Issuer* issuer, const PhaseTimes& elapsed,
                 LaunchGroup* group);

  Pacing finish(Sites& sites);

 private:
  struct Tally {
    Stalls stalls;
    SiteTally sites;
    std::unordered_map<const Site*, Name> calls;

    void add(Nanoseconds idle, Nanoseconds host, Nanoseconds busy, Name call, const Site* site);
    Stalls finish(Sites& all);
  };

  Tally host_work_, bare_waits_, readbacks_, reallocations_;
  std::optional<PhaseTimes> at_last_kernel_;
  Nanoseconds last_kernel_end_ = 0, busy_since_wait_ = 0;
  std::uint64_t bytes_to_host_ = 0;  // since the last kernel
};

}  // namespace warpgauge::recorder
