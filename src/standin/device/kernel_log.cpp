#include "standin/device/kernel_log.hpp"

#include <bit>

#include "probe/probe.hpp"
#include "record/json.hpp"

namespace warpgauge::standin {
namespace {

void report(events::TextId kernel, const LaunchShape& shape, LaunchHistory& history) {
  const KernelReport report{history.mean, history.sampled_launches, history.mean ? "" : history.why_no_profile,
                            history.faults};
  probe::send(events::KernelReport{kernel, shape}, to_json(report));
  history.unreported = false;
}

}  // namespace

void KernelLog::add(events::TextId kernel, const LaunchShape& shape, Observation seen) {
  LaunchHistory& past = history(kernel, shape);
  ++past.launches;
  if (seen.profile && past.mean) past.mean->average_in(*seen.profile, past.profiled);
  past.profiled += seen.profile ? 1 : 0;
  if (!past.mean) past.mean = std::move(seen.profile);
  past.why_no_profile = std::move(seen.why_no_profile);
  const std::size_t known_faults = past.faults.size();
  add_faults(past.faults, seen.faults);
  past.unreported = true;
  if (std::has_single_bit(past.launches) || past.faults.size() > known_faults) report(kernel, shape, past);
}

void KernelLog::report_all() {
  for (auto& [key, past] : histories_) {
    if (past.unreported) report(key.first, key.second, past);
  }
}

}  // namespace warpgauge::standin
