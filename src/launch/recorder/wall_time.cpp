#include "launch/recorder/wall_time.hpp"

namespace warpgauge::recorder {

PhaseTimes PhaseTimes::since(const PhaseTimes& earlier) const {
  PhaseTimes difference;
  std::ranges::transform(times, earlier.times, difference.times.begin(), std::minus{});
  return difference;
}

void WallTime::add(Nanoseconds start, Nanoseconds end, Phase phase, bool host_blocked) {
  advance_to(start);
  if (end > now_ && now_ < until_) active_.push_back({end, phase, host_blocked});
}

void WallTime::change_scopes(Nanoseconds time, int step) {
  advance_to(time);
  scopes_ += step;
}

void WallTime::advance_to(Nanoseconds time) {
  for (time = std::min(time, until_); now_ < time;) {
    Nanoseconds next = time;
    Phase owner = Phase::host;
    bool blocked = false, copying = false, staging = false;
    for (const Active& span : active_) {
      next = std::min(next, span.end);
      // A copy's call may first wait, or create the context. Only what is left of it is the host's part of the copy.
      const bool is_copy_call = span.phase == Phase::copies && span.host_blocked;
      if (!is_copy_call) owner = std::min(owner, span.phase);
      staging |= is_copy_call;
      blocked |= span.host_blocked;
      copying |= span.phase == Phase::copies && !is_copy_call;
    }
    if (staging && owner >= Phase::waiting) owner = Phase::copies;
    const Nanoseconds length = next - now_;
    if (in_scope() || !active_.empty()) totals_[owner] += length;
    if (blocked) blocked_ += length;
    if (copying && owner == Phase::kernels) overlapped_ += length;
    now_ = next;
    std::erase_if(active_, [&](const Active& span) { return span.end <= now_; });
  }
}

TimeBreakdown WallTime::breakdown() const {
  TimeBreakdown time{.blocked_seconds = to_seconds(blocked_), .overlapped_seconds = to_seconds(overlapped_)};
  std::ranges::transform(totals_.times, time.phases.begin(), to_seconds);
  return time;
}

}  // namespace warpgauge::recorder
