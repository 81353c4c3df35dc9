#include "launch/recorder/clock_reads.hpp"

#include "base/text.hpp"
#include "launch/source_files.hpp"
#include "record/names.hpp"

namespace warpgauge::recorder {
namespace {

// A reading that comes later than this after the launch is timing the host's own work.
constexpr Nanoseconds soon_after_launch = 1'000'000;
constexpr Nanoseconds least_missed = 5'000;

// The interpreter reads clocks for its own locks, on any line.
bool names_a_clock(const Location& location) {
  const std::vector<std::string> lines = read_source_lines(location.file);
  if (location.line - 1 >= lines.size()) return false;
  constexpr std::array words = {"time", "clock", "counter", "monotonic", "now("};
  return std::ranges::any_of(words, [&](const char* word) { return contains(lines[location.line - 1], word); });
}

}  // namespace

void ClockReadTracker::on_call(ThreadState& thread, const events::Call& call) {
  if (call.kind == events::CallKind::other) return;
  thread.only_waited_since_read = thread.calls_since_read++ == 0 && call.kind == events::CallKind::wait;
  if (call.kind == events::CallKind::launch) thread.last_launch = call.correlation;
}

void ClockReadTracker::on_read(ProcessState& process, const events::ClockRead& read, const Site* site) {
  ThreadState& thread = process.threads[read.thread];
  thread.calls_since_read = 0;
  const bool only_waited = std::exchange(thread.only_waited_since_read, false);
  Issuer* launch = process.issuer(thread.last_launch);
  if (launch == nullptr) return;
  // Reading, waiting and reading again times the launch and the kernel apart, on purpose.
  if (only_waited) launch->read = {};
  const bool by_user = site != nullptr && !site->from_library() && (!site->python.known() || site->python_is_innermost);
  if (by_user && read.time - launch->end < soon_after_launch) launch->read = {read.time, read.interval, site};
}

void ClockReadTracker::on_kernel(Name kernel, const events::Execution& run, Issuer& launch) {
  PendingRead& read = launch.read;
  if (read.site == nullptr) return;
  // A launch returns before its kernel starts. Where it did not, tracing held it up, and the reading with it.
  const Nanoseconds held_up = std::max<Nanoseconds>(launch.end - run.start, 0);
  const Nanoseconds missed = run.end - read.time + held_up;
  if (missed < std::max({least_missed, (run.end - run.start) / 2, read.interval / 50})) return;
  Totals& totals = by_site_[read.site];
  if (read.counted_until == 0) {
    totals.kernel = kernel;
    ++totals.count;
    totals.read += read.interval;
    read.counted_until = read.time;
  }
  totals.missed += std::max<Nanoseconds>(run.end - read.counted_until, 0);
  read.counted_until = std::max(read.counted_until, run.end);
}

std::vector<EarlyClockRead> ClockReadTracker::finish(Sites& sites) const {
  std::map<Location, Totals> by_location;
  for (const auto& [site, totals] : by_site_) {
    if (site->python.known() && !names_a_clock(site->python)) continue;
    Totals& sum = by_location[sites.locate(site)];
    sum = {totals.kernel, sum.count + totals.count, sum.read + totals.read, sum.missed + totals.missed};
  }
  std::vector<EarlyClockRead> reads;
  for (const auto& [location, totals] : by_location) {
    const auto count = static_cast<double>(totals.count);
    reads.push_back({location, function_name(*totals.kernel), totals.count, to_seconds(totals.read) / count,
                     to_seconds(totals.read + totals.missed) / count});
  }
  return reads;
}

}  // namespace warpgauge::recorder
