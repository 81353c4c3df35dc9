#include "launch/builds.hpp"

#include <future>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "toolchain/ptxas.hpp"

namespace warpgauge {
namespace fs = std::filesystem;
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::array architectures = {oldest_compiled_architecture, 80, 86, 90, 100, 120};  // sm_89's code is sm_86's
constexpr auto time_allowed = std::chrono::seconds(3);

struct Module {
  std::string ptx;
  std::vector<std::string> functions;
};

// Those that hold a kernel with counts, the one with the most time first.
std::vector<Module> modules_in_use(const Record& record, const std::vector<std::string>& texts) {
  std::vector<Module> modules;
  std::map<const std::string*, std::size_t> places;
  for (const Kernel& kernel : record.kernels) {
    std::set<std::string> functions;
    for (const LaunchGroup& group : kernel.groups) {
      if (group.profile && group.has_shape()) functions.insert(group.mangled_name);
    }
    for (const std::string& function : functions) {
      const std::string entry = fmt::format(".entry {}(", function);
      const auto text = std::ranges::find_if(texts, [&](const std::string& ptx) { return contains(ptx, entry); });
      if (text == texts.end()) continue;
      const auto [place, is_new] = places.try_emplace(&*text, modules.size());
      if (is_new) modules.push_back({*text});
      modules[place->second].functions.push_back(function);
    }
  }
  return modules;
}

std::vector<KernelBuild> build_for(int architecture, const std::vector<Module>& modules, const fs::path& ptxas,
                                   Clock::time_point deadline) {
  std::vector<KernelBuild> builds;
  for (const auto& [ptx, functions] : modules) {
    if (Clock::now() > deadline) break;
    try {
      for (const auto& [name, made] : assemble(ptxas, ptx, functions, architecture, deadline)) {
        builds.push_back({name, architecture, made.resources, made.spill_store_bytes, made.spill_load_bytes});
      }
    } catch (const Error& error) {
      if (contains(error.what(), "gpu-name")) break;  // this ptxas is older than the architecture
      for (const std::string& name : functions) {
        builds.push_back({.mangled_name = name, .compute_capability = architecture, .problem = error.what()});
      }
    }
  }
  return builds;
}

}  // namespace

void add_builds(Record& record, const fs::path& ptxas, const fs::path& run_folder) {
  const std::vector<Module> modules = modules_in_use(record, kept_ptx(run_folder));
  if (modules.empty() || !fs::exists(ptxas)) return;
  std::map<std::string, Kernel*> owners;
  for (Kernel& kernel : record.kernels) {
    for (const LaunchGroup& group : kernel.groups) owners[group.mangled_name] = &kernel;
  }
  const Clock::time_point deadline = Clock::now() + time_allowed;
  std::array<std::future<std::vector<KernelBuild>>, architectures.size()> jobs;
  std::ranges::transform(architectures, jobs.begin(), [&](int architecture) {
    return std::async(std::launch::async,
                      [&, architecture] { return build_for(architecture, modules, ptxas, deadline); });
  });
  for (auto& job : jobs) {
    for (const KernelBuild& build : job.get()) owners.at(build.mangled_name)->builds.push_back(build);
  }
}

}  // namespace warpgauge
