#include "launch/recorder/kernel_table.hpp"

#include "base/text.hpp"
#include "record/names.hpp"

namespace warpgauge::recorder {
namespace {

constexpr std::size_t max_groups = 2000, max_groups_a_kernel = 256;

// Header-only libraries are compiled into the user's own executable.
bool in_library_namespace(const std::string& name) {
  constexpr std::array namespaces = {"cub::", "thrust::", "cutlass::", "at::", "cudnn::"};
  return std::ranges::any_of(namespaces, [&](const char* start) { return name.starts_with(start); });
}

// A kernel that can never be sampled is told so once, for its first shape.
std::string why_not_sampled(const LaunchGroup& group, const std::map<LaunchShape, KernelReport>& reports) {
  if (group.graph_launches == group.launches()) return "it ran only inside graphs, which cannot be paused";
  const auto has_profile = [](const auto& entry) { return entry.second.profile.has_value(); };
  if (!reports.empty() && std::ranges::none_of(reports, has_profile)) return reports.rbegin()->second.why_no_profile;
  return "the time allowed for sampling went to other launches";
}

std::optional<Counts> mean_counts(const std::vector<LaunchGroup>& groups) {
  double launches = 0;
  for (const LaunchGroup& group : groups) launches += group.profile ? static_cast<double>(group.launches()) : 0;
  if (launches == 0) return std::nullopt;
  Counts mean;
  for (const LaunchGroup& group : groups) {
    if (group.profile) mean.add(group.profile->counts, static_cast<double>(group.launches()) / launches);
  }
  return mean;
}

}  // namespace

KernelTable::Function& KernelTable::function(Name kernel) {
  const auto [entry, is_new] = functions_.try_emplace(kernel);
  Function& function = entry->second;
  if (is_new) {
    function.name = function_name(*kernel);
    function.selected = matches(pattern_, function.name) || matches(pattern_, bare_name(function.name));
  }
  return function;
}

LaunchGroup& KernelTable::add_launch(Name kernel, std::uint32_t gpu, const events::Kernel& launch) {
  Function& known = function(kernel);
  GroupKey key{gpu, false, launch.shape, launch.resources};
  const bool full = !known.groups.empty() && (groups_ >= max_groups || known.groups.size() >= max_groups_a_kernel);
  if (full && !known.groups.contains(key)) key = {gpu, true};
  const auto [entry, is_new] = known.groups.try_emplace(key);
  LaunchGroup& group = entry->second;
  const Seconds time = to_seconds(launch.run.end - launch.run.start);
  if (is_new) {
    ++groups_;
    group = {*kernel, gpu, launch.shape, key.mixed_shapes, launch.resources, {}, time};
  } else {
    group.later_seconds.add(time);
  }
  if (known.first_group == nullptr) {
    known.first_group = &group;
    known.first_start = launch.run.start;
  }
  known.from_library |= launch.from_library;
  group.graph_launches += launch.from_graph ? 1 : 0;
  return group;
}

void KernelTable::add_report(Name kernel, const LaunchShape& shape, KernelReport report) {
  Function& known = function(kernel);
  if (!report.faults.empty()) add_faults(known.faults[shape], report.faults);
  if (known.reports.size() >= max_groups_a_kernel && !known.reports.contains(shape)) return;
  KernelReport& kept = known.reports[shape];
  if (report.profile || !kept.profile) kept = std::move(report);
}

Kernel KernelTable::summarize(const std::vector<Function*>& overloads, const Record& record, Sites& sites,
                              bool sampling) {
  const Function& first = *std::ranges::min(overloads, {}, &Function::first_start);
  const Site* site = first.sites.heaviest();
  const bool linked_library = site != nullptr && site->from_library();
  Kernel kernel{.name = first.name,
                .first_seconds = first.first_group->first_seconds,
                .library = first.from_library || in_library_namespace(first.name) || linked_library,
                .launched_at = sites.locate(site, first.name)};
  for (Function* function : overloads) {
    kernel.debug_build |= function->debug_build;
    for (auto& [key, group] : function->groups) {
      kernel.later_seconds.add(group.later_seconds);
      if (&group != first.first_group) kernel.later_seconds.add(group.first_seconds);
      if (group.has_shape()) group.occupancy = occupancy_of(record.gpus.at(group.gpu), group.shape, group.resources);
      if (const auto report = function->reports.find(group.shape);
          report != function->reports.end() && !group.mixed_shapes) {
        group.profile = report->second.profile;
        group.sampled_launches = report->second.sampled_launches;
        group.why_no_profile = report->second.why_no_profile;
      } else if (sampling) {
        group.why_no_profile = why_not_sampled(group, function->reports);
      }
      if (sampling && linked_library && !group.profile) group.why_no_profile = "it is a library's";
      kernel.groups.push_back(std::move(group));
    }
  }
  std::ranges::stable_sort(kernel.groups, std::greater{}, &LaunchGroup::total_seconds);
  kernel.launches = kernel.later_seconds.count + 1;
  kernel.seconds = (kernel.first_seconds + kernel.later_seconds.total()) / static_cast<double>(kernel.launches);
  kernel.registers = kernel.groups.front().resources.registers;
  kernel.occupancy = kernel.groups.front().occupancy.fraction;
  kernel.counts = mean_counts(kernel.groups);
  return kernel;
}

void KernelTable::finish(Record& record, Sites& sites, bool sampling) {
  std::map<std::string, std::vector<Function*>> by_name;
  for (auto& [mangled, function] : functions_) {
    std::vector<KernelFault> faults;
    for (const auto& [shape, found] : function.faults) add_faults(faults, found);
    if (function.selected && !faults.empty()) record.faulty_kernels.push_back({function.name, faults});
    if (!function.groups.empty()) by_name[function.name].push_back(&function);
  }
  for (const auto& [name, overloads] : by_name) record.kernels.push_back(summarize(overloads, record, sites, sampling));
  std::ranges::stable_sort(record.kernels, std::greater{}, &Kernel::total_seconds);
  std::ranges::sort(record.faulty_kernels, {}, &FaultyKernel::name);
}

}  // namespace warpgauge::recorder
