#include "predict/scaling.hpp"

#include "model/host_costs.hpp"
#include "toolchain/ptxas.hpp"

namespace warpgauge::predict {
namespace {

constexpr int checked_capability = 90, first_modelled_capability = 60;

// A range reaches from the time over its spread to the time times it. The first three hold about nine in ten of the
// development kernels in bench/model. Between two cards of one architecture, the spread grows with the change.
constexpr double model_spread = 1.25, least_spread = 1.03, spread_power_of_change = 0.4;
constexpr double unchecked_spread = 1.25;  // on top of those

int capability_of(const Gpu& gpu) { return gpu.architecture.compute_capability; }

// Without counts, all of it is taken to be single precision.
Seconds arithmetic_time(const Gpu& gpu, const std::optional<KernelProfile>& profile) {
  const bool doubles = profile && profile->counts.fp64_flops > 0;
  if (!doubles) return 1 / gpu.fp32_flops();
  const Counts& counts = profile->counts;
  return std::max(counts.fp32_flops / gpu.fp32_flops(),
                  counts.fp64_flops / (gpu.fp64_lanes > 0 ? gpu.fp64_flops() : gpu.fp32_flops()));
}

}  // namespace

bool is_checked(const Gpu& gpu) { return capability_of(gpu) == checked_capability; }

bool is_modelled(const Gpu& gpu) { return capability_of(gpu) >= first_modelled_capability; }

bool is_same_card(const Gpu& one, const Gpu& other) {
  return one.id == other.id && one.multiprocessors == other.multiprocessors;
}

bool is_measured_on(const Record& record, const Gpu& gpu) {
  return record.origin == Origin::measured &&
         std::ranges::all_of(record.gpus, [&](const Gpu& used) { return is_same_card(used, gpu); });
}

const KernelBuild* build_for(const Kernel& kernel, const std::string& function, const Gpu& gpu) {
  constexpr int generation = 10;
  const int capability = std::max(capability_of(gpu), oldest_compiled_architecture);
  const KernelBuild* nearest = nullptr;
  for (const KernelBuild& build : kernel.builds) {
    const bool runs =
        build.compute_capability <= capability && build.compute_capability / generation == capability / generation;
    if (runs && build.mangled_name == function) nearest = &build;
  }
  return nearest;
}

RecordedGroup::RecordedGroup(const Record& record, const Kernel& kernel, const LaunchGroup& group)
    : kernel(kernel), group(group), source(record.gpus.at(group.gpu)), measured_(record.origin == Origin::measured) {
  if (group.profile) on_source_ = predict_launch(source, group.shape, group.resources, *group.profile);
}

// Where ptxas does not give the record's own registers, the program was built with flags such as -maxrregcount, which
// the other builds lack too.
KernelResources RecordedGroup::resources_on(const Gpu& target) const {
  KernelResources resources = group.resources;
  const KernelBuild* own = build_for(kernel, group.mangled_name, source);
  const KernelBuild* other = build_for(kernel, group.mangled_name, target);
  const bool comparable = own != nullptr && own->resources.registers == resources.registers;
  if (comparable && other != nullptr && other != own && other->problem.empty()) {
    resources.registers = other->resources.registers;
    resources.local_bytes = other->resources.local_bytes;
  }
  resources.registers = std::min(resources.registers, target.architecture.max_registers_per_thread);
  return resources;
}

double RecordedGroup::spread(const Gpu& target, double factor) const {
  const double unchecked = is_checked(target) && (!measured_ || is_checked(source)) ? 1 : unchecked_spread;
  if (!measured_ || capability_of(source) != capability_of(target)) return model_spread * unchecked;
  const double change = std::max(factor, 1 / factor);
  return std::min(model_spread, least_spread * std::pow(change, spread_power_of_change)) * unchecked;
}

// The launch itself takes as long on any card.
Estimate RecordedGroup::by_ratios(const Gpu& target) const {
  const double fixed = group.mean_seconds() > 0 ? std::min(host_costs.empty_kernel / group.mean_seconds(), 1.0) : 1;
  const double compute = arithmetic_time(target, group.profile) / arithmetic_time(source, group.profile);
  const double bandwidth = source.bandwidth / target.bandwidth;
  const double low = std::lerp(std::min(compute, bandwidth), 1, fixed);
  const double high = std::lerp(std::max(compute, bandwidth), 1, fixed);
  const double middle = std::sqrt(low * high), doubt = measured_ ? least_spread : spread(source, 1);
  if (!measured_) return {middle, low / doubt, high * doubt};
  return {middle, std::min(low, middle / doubt), std::max(high, middle * doubt)};
}

Scaled RecordedGroup::scale_to(const Gpu& target) const {
  if (measured_ && is_same_card(source, target)) return {{1, 1, 1}, Basis::measured, on_source_};
  if (!on_source_ || !is_modelled(target)) return {by_ratios(target), Basis::ratios};
  const Prediction model = predict_launch(target, group.shape, resources_on(target), *group.profile);
  const double factor = model.seconds / on_source_->seconds;
  return {Estimate::within(factor, spread(target, factor)), measured_ ? Basis::anchored : Basis::modelled, model};
}

}  // namespace warpgauge::predict
