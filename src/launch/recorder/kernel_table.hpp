#pragma once

#include <map>

#include "launch/recorder/process_state.hpp"
#include "record/json.hpp"

namespace warpgauge::recorder {

// Launches, grouped by kernel and shape, in bounded memory.
class KernelTable {
 public:
  explicit KernelTable(std::string pattern) : pattern_(std::move(pattern)) {}

  // Whether --kernel asks for it.
  bool selects(Name kernel) { return function(kernel).selected; }

  LaunchGroup& add_launch(Name kernel, std::uint32_t gpu, const events::Kernel& launch);
  void add_site(Name kernel, const Site* site) { function(kernel).sites.add(site, 1); }
  void mark_debug(Name kernel) { function(kernel).debug_build = true; }
  void add_report(Name kernel, const LaunchShape& shape, KernelReport report);

  // A launch is sampled before the driver can refuse it. What it would have done wrong never happened.
  void forget_faults(Name kernel, const LaunchShape& shape) { function(kernel).faults.erase(shape); }

  // Needs record.gpus. `sampling` says whether a group with no counts should explain why.
  void finish(Record& record, Sites& sites, bool sampling);

 private:
  struct GroupKey {
    std::uint32_t gpu;
    bool mixed_shapes;
    LaunchShape shape;
    KernelResources resources;

    auto operator<=>(const GroupKey&) const = default;
  };

  // One mangled name. Overloads are separate functions, and one kernel in the record.
  struct Function {
    std::string name;
    bool selected = false, debug_build = false, from_library = false;
    Nanoseconds first_start = 0;
    const LaunchGroup* first_group = nullptr;
    std::map<GroupKey, LaunchGroup> groups;
    std::map<LaunchShape, KernelReport> reports;
    std::map<LaunchShape, std::vector<KernelFault>> faults;
    SiteTally sites;
  };

  Function& function(Name kernel);
  static Kernel summarize(const std::vector<Function*>& overloads, const Record& record, Sites& sites, bool sampling);

  std::string pattern_;
  std::unordered_map<Name, Function> functions_;
  std::size_t groups_ = 0;
};

}  // namespace warpgauge::recorder
