#pragma once

#include <map>
#include <span>

#include "events/events.hpp"

namespace warpgauge::standin {

// What the emulator has seen of the launches of one kernel with one shape.
struct LaunchHistory {
  std::uint64_t launches = 0;
  std::vector<std::uint64_t> sampled_launches;  // those that ran, once others have been skipped
  std::uint64_t profiled = 0;
  std::optional<KernelProfile> mean;
  std::string why_no_profile;
  std::vector<KernelFault> faults;
  bool cut_short = false;  // by --sample
  bool unreported = false;
};

struct Observation {
  std::optional<KernelProfile> profile;
  std::string why_no_profile;
  std::span<const KernelFault> faults;
};

// Keeps the parent informed. Reports go out at launches 1, 2, 4... and with each new fault, so that a crash loses
// little and a million launches cost twenty reports.
class KernelLog {
 public:
  LaunchHistory& history(events::TextId kernel, const LaunchShape& shape) { return histories_[{kernel, shape}]; }
  void add(events::TextId kernel, const LaunchShape& shape, Observation seen);
  void report_all();

 private:
  std::map<std::pair<events::TextId, LaunchShape>, LaunchHistory> histories_;
};

}  // namespace warpgauge::standin
