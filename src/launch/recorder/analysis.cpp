#include "launch/recorder/analysis.hpp"

#include <limits>

namespace warpgauge::recorder {
namespace {

constexpr std::size_t max_waiting = 100'000;

// CUPTI times only the transfer. Pageable data also passes through a staging buffer, before it or after it, in the
// call.
Seconds time_of(const events::Copy& copy, const Issuer* issuer, Nanoseconds gpu_free_since) {
  constexpr double slowest_staging = 2e9;
  const events::Execution& run = copy.run;
  const Seconds transfer = to_seconds(run.end - run.start);
  if (copy.memory != MemoryKind::pageable || issuer == nullptr) return transfer;
  const Nanoseconds staging = copy.direction == Direction::to_host
                                  ? issuer->end - run.end
                                  : run.start - std::max(issuer->start, gpu_free_since);
  return transfer + std::clamp(to_seconds(staging), 0.0, static_cast<double>(copy.bytes) / slowest_staging);
}

}  // namespace

Analysis::Analysis(Nanoseconds start, const Narrowing& narrowing)
    : ranges(narrowing.range),
      kernels(narrowing.kernel),
      from_(start + to_nanoseconds(narrowing.delay)),
      until_(narrowing.duration > 0 ? from_ + to_nanoseconds(narrowing.duration)
                                    : std::numeric_limits<Nanoseconds>::max()),
      wall_(from_, until_, !narrowing.range.empty()),
      timeline_(start) {
  for (std::size_t i = 0; i < phase_count; ++i) phase_labels_[i] = describe(static_cast<Phase>(i));
}

void Analysis::add(ProcessState& process, Nanoseconds start, const Happening& happening) {
  waiting_.push_back({start, &process, happening});
  if (waiting_.size() == max_waiting) work_off(max_waiting / 2);
}

void Analysis::add_range(ProcessState& process, const OpenRange& range, Nanoseconds end) {
  RangeNode& node = *range.node;
  if (node.selected) add(process, end, ScopeChange{-1});
  if (!ranges.selects(&node) || end < from_ || range.start >= until_) return;
  ++node.totals.count;
  node.totals.host_seconds +=
      to_seconds(std::max<Nanoseconds>(std::min(end, until_) - std::max(range.start, from_) - range.paused, 0));
  draw({Lane::Kind::ranges, process.id, range.thread, node.depth}, &node.own_name, Phase::host, range.start, end);
}

void Analysis::work_off(std::size_t count) {
  std::ranges::stable_sort(waiting_, {}, &Waiting::start);
  const auto end = waiting_.begin() + static_cast<std::ptrdiff_t>(count);
  std::for_each(waiting_.begin(), end, [&](const Waiting& next) {
    std::visit([&](const auto& happening) { take(*next.process, next.start, happening); }, next.happening);
  });
  waiting_.erase(waiting_.begin(), end);
}

void Analysis::draw(const LaneKey& lane, Name label, Phase phase, Nanoseconds start, Nanoseconds end) {
  if (end >= from_ && start < until_) timeline_.add(lane, label, phase, std::max(start, from_), std::min(end, until_));
}

void Analysis::take(ProcessState& process, Nanoseconds start, const HostSpan& span) {
  if (span.call == nullptr && !wall_.in_scope()) return;
  wall_.add(start, span.end, span.phase, span.blocks);
  const Name label = span.call != nullptr ? span.call : &phase_labels_[static_cast<std::size_t>(span.phase)];
  draw({Lane::Kind::thread, process.id, span.thread, 0}, label, span.phase, start, span.end);
  if (span.call != nullptr && in_window(start)) host.add_call(span.call, to_seconds(span.end - start), span.site);
}

void Analysis::take(ProcessState& process, Nanoseconds start, const KernelRun& kernel) {
  const events::Execution& run = kernel.event.run;
  gpu_busy_until_ = std::max(gpu_busy_until_, run.end);
  Issuer* issuer = process.issuer(run.correlation);
  if (issuer != nullptr && std::exchange(issuer->awaits_kernel, false)) --process.untimed_launches;
  RangeNode* range = issuer != nullptr ? issuer->range : nullptr;
  if (!ranges.selects(range)) return;
  wall_.add(start, run.end, Phase::kernels);
  if (!in_window(start)) return;

  LaunchGroup* group = nullptr;
  if (kernels.selects(kernel.name)) {
    group = &kernels.add_launch(kernel.name, kernel.gpu, kernel.event);
    draw({Lane::Kind::stream, process.id, kernel.gpu, run.stream}, kernel.name, Phase::kernels, start, run.end);
    if (range != nullptr) range->add_kernel(to_seconds(run.end - start));
    if (issuer != nullptr) clock_reads_.on_kernel(kernel.name, run, *issuer);
  }
  pacing_.on_kernel(process, kernel.event, issuer, wall_.so_far(), group);
}

void Analysis::take(ProcessState& process, Nanoseconds start, const CopyRun& copy) {
  const events::Copy& event = copy.event;
  const Nanoseconds free_since = std::exchange(gpu_busy_until_, std::max(gpu_busy_until_, event.run.end));
  const Issuer* issuer = process.issuer(event.run.correlation);
  RangeNode* range = issuer != nullptr ? issuer->range : nullptr;
  if (!ranges.selects(range)) return;
  wall_.add(start, event.run.end, Phase::copies);
  if (!in_window(start)) return;

  const Seconds time = time_of(event, issuer, free_since);
  host.add_copy(process, event, time, issuer);
  pacing_.on_copy(event);
  if (range != nullptr) range->add_copy(time);
  std::string& label = copy_labels_[{event.direction, event.memory}];
  if (label.empty()) label = describe(CopyGroup{event.direction, event.memory});
  draw({Lane::Kind::stream, process.id, copy.gpu, event.run.stream}, &label, Phase::copies, start, event.run.end);
}

void Analysis::take(ProcessState& /*process*/, Nanoseconds start, const ScopeChange& change) {
  wall_.change_scopes(start, change.step);
}

void Analysis::finish(Record& record, Nanoseconds end, bool sampling) {
  work_off(waiting_.size());
  wall_.advance_to(end);
  record.time = wall_.breakdown();
  record.timeline = timeline_.finish();
  record.ranges = ranges.finish();
  record.pacing = pacing_.finish(sites);
  record.early_clock_reads = clock_reads_.finish(sites);
  host.finish(record, sites);
  kernels.finish(record, sites, sampling);
}

}  // namespace warpgauge::recorder
