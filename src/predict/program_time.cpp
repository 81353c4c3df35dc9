#include "predict/program_time.hpp"

#include "model/host_costs.hpp"

namespace warpgauge::predict {
namespace {

// Assumptions: copies depend on the host's memory and slots, emulated CUDA calls on its driver and processor, and the
// rest differs from run to run.
constexpr double copy_spread = 1.3, call_spread = 3, host_spread = 1.1;

// A longer kernel first fills the gaps that the host left. A shorter one comes no faster than the host launches it.
Seconds change_in(const LaunchGroup& group, double factor) {
  const Seconds change = group.total_seconds() * (factor - 1);
  if (change >= 0) return std::max(change - group.starved_seconds, 0.0);
  const double from_host = 1 - static_cast<double>(group.graph_launches) / static_cast<double>(group.launches());
  const Seconds pace = from_host * (host_costs.launch_call - host_costs.between_kernels);
  return std::max(change, std::min(pace * static_cast<double>(group.launches()) - group.total_seconds(), 0.0));
}

}  // namespace

void ProgramTime::add_group(const LaunchGroup& group, const Estimate& factor) {
  kernel_seconds_ += group.total_seconds();
  change_in_kernels_.add(
      {change_in(group, factor.seconds), change_in(group, factor.low_seconds), change_in(group, factor.high_seconds)});
}

Estimate ProgramTime::change_in_copies() const {
  const Gpu& source = record_.gpus.front();
  Estimate change;
  for (const CopyGroup& copies : record_.copies) {
    if (copies.count == 0) continue;
    const double bytes = static_cast<double>(copies.bytes) / static_cast<double>(copies.count);
    const double factor = copy_seconds(target_, copies.direction, copies.memory, bytes) /
                          copy_seconds(source, copies.direction, copies.memory, bytes);
    change.add(Estimate::within(copies.seconds * factor, copy_spread));
    change.add(Estimate::within(-copies.seconds, 1));
  }
  return change;
}

Estimate ProgramTime::estimate() const {
  if (is_measured_on(record_, target_)) return Estimate::within(recorded(), 1);
  const TimeBreakdown& time = record_.time;
  // Work that ran beside other work changes the program's time by less than its own.
  const double kernel_weight = kernel_seconds_ > 0 ? time[Phase::kernels] / kernel_seconds_ : 0;
  const Seconds copying = time[Phase::copies] + time.overlapped_seconds;
  const double copy_weight = copying > 0 ? time[Phase::copies] / copying : 1;
  const Estimate copies = change_in_copies();

  const Seconds on_host = recorded() - time[Phase::kernels] - time[Phase::copies];
  Estimate host = Estimate::within(time[Phase::host], host_spread);
  host.add(
      Estimate::within(on_host - time[Phase::host], record_.origin == Origin::emulated ? call_spread : host_spread));
  const Seconds host_alone = recorded() - time.blocked_seconds;
  const auto total = [&](Seconds Estimate::* part) {
    const Seconds changed = recorded() + kernel_weight * (change_in_kernels_.*part) + copy_weight * (copies.*part);
    return std::max(changed, host_alone) + host.*part - on_host;
  };
  return {total(&Estimate::seconds), total(&Estimate::low_seconds), total(&Estimate::high_seconds)};
}

}  // namespace warpgauge::predict
