#include "launch/recorder/pacing.hpp"

namespace warpgauge::recorder {
namespace {

using events::CallKind;

// Less host code than this between two launches is the cost of dispatching them, as in a Python framework.
constexpr Nanoseconds long_host_work = 100'000;
constexpr Nanoseconds launch_latency = 5'000;
constexpr std::uint64_t small_readback = 4096;

}  // namespace

void PacingTracker::on_call(ProcessState& process, const events::Call& call, Name name, const Site* site,
                            Issuer* issuer) {
  SinceLaunch& since = process.threads[call.thread].since_launch;
  switch (call.kind) {
    case CallKind::launch: issuer->before = std::exchange(since, {}); break;
    case CallKind::wait:
    case CallKind::copy:
      since.wait = name;
      since.wait_site = site;
      break;
    case CallKind::event_time: since.timed = true; break;
    case CallKind::release: process.has_released |= call.address != 0; break;
    case CallKind::allocate_managed: process.uses_managed_memory = true; [[fallthrough]];
    case CallKind::allocate_device:
    case CallKind::allocate_pinned:
      if (!std::exchange(process.has_released, false)) break;
      since.reallocation = name;
      since.reallocation_site = site;
      break;
    default: break;
  }
}

void PacingTracker::on_clock_read(ThreadState& thread) {
  thread.since_launch.timed |= thread.since_launch.wait != nullptr;
}

void PacingTracker::on_copy(const events::Copy& copy) {
  if (copy.direction == Direction::to_host) bytes_to_host_ += copy.bytes;
}

void PacingTracker::on_kernel(const ProcessState& process, const events::Kernel& kernel, Issuer* issuer,
                              const PhaseTimes& elapsed, LaunchGroup* group) {
  const std::optional<PhaseTimes> previous = std::exchange(at_last_kernel_, elapsed);
  const Nanoseconds previous_end = std::exchange(last_kernel_end_, std::max(last_kernel_end_, kernel.run.end));
  const std::uint64_t bytes_to_host = std::exchange(bytes_to_host_, 0);
  if (!previous || issuer == nullptr) return;
  const SinceLaunch before = std::exchange(issuer->before, {});  // a graph's later kernels follow no call of their own
  const PhaseTimes gap = elapsed.since(*previous);
  const Nanoseconds busy = gap[Phase::kernels];
  busy_since_wait_ += busy;
  if (issuer->end + launch_latency < previous_end) return;  // it was queued in good time

  const Nanoseconds host = gap[Phase::host] + gap[Phase::launches] + gap[Phase::other_calls];
  const bool setting_up = group != nullptr && group->launches() == 1;
  if (gap[Phase::host] > long_host_work && !setting_up)
    host_work_.add(gap[Phase::host], gap[Phase::host], busy, issuer->call, issuer->site);
  if (before.reallocation != nullptr) {
    reallocations_.add(gap[Phase::allocation], gap[Phase::allocation], busy, before.reallocation,
                       before.reallocation_site);
  }
  if (before.wait != nullptr) {
    const Nanoseconds queued = std::exchange(busy_since_wait_, 0);
    const bool sends_only = bytes_to_host == 0 && gap[Phase::copies] != 0;
    const bool needed = before.timed || sends_only || process.uses_managed_memory || bytes_to_host > small_readback;
    const Nanoseconds idle = host + gap[Phase::waiting] + gap[Phase::copies];
    if (!needed) (bytes_to_host == 0 ? bare_waits_ : readbacks_).add(idle, host, queued, before.wait, before.wait_site);
  }
  if (group != nullptr && !kernel.from_graph && gap[Phase::host] <= long_host_work) {
    ++group->starved_launches;
    group->starved_seconds += to_seconds(before.wait != nullptr ? gap[Phase::launches] : host);
  }
}

void PacingTracker::Tally::add(Nanoseconds idle, Nanoseconds host, Nanoseconds busy, Name call, const Site* site) {
  ++stalls.count;
  stalls.idle_seconds += to_seconds(idle);
  stalls.longest_seconds = std::max(stalls.longest_seconds, to_seconds(idle));
  stalls.host_seconds += to_seconds(host);
  stalls.busy_seconds += to_seconds(busy);
  sites.add(site, to_seconds(idle));
  calls[site] = call;
}

Stalls PacingTracker::Tally::finish(Sites& all) {
  if (stalls.count != 0) stalls.call = *calls.at(sites.heaviest());
  stalls.heaviest_at = all.locate(sites.heaviest());
  return stalls;
}

Pacing PacingTracker::finish(Sites& sites) {
  return {host_work_.finish(sites), bare_waits_.finish(sites), readbacks_.finish(sites), reallocations_.finish(sites)};
}

}  // namespace warpgauge::recorder
