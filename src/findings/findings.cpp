#include "findings/findings.hpp"

#include "findings/kernel_advice.hpp"
#include "findings/program/rules.hpp"

namespace warpgauge {
namespace {

using namespace findings;

constexpr double least_share = 0.1;
constexpr Seconds least_saving = 1e-6;

constexpr std::array program_rules = {
    launch_failed,  kernel_faults, unsynchronized_timing, long_kernel, startup,       jit_compile,        debug_build,
    transfer_bound, pageable_copy, launch_overhead,       host_bound,  needless_sync, allocation_in_loop, no_overlap};

const Kernel* kernel_of(const Record& record, const Finding& finding) {
  const auto kernel = std::ranges::find(record.kernels, finding.kernel, &Kernel::name);
  return kernel != record.kernels.end() ? &*kernel : nullptr;
}

bool is_worth_saying(const Record& record, const Finding& finding) {
  if (finding.fault || finding.id == "debug-build") return true;  // it makes every kernel's time meaningless
  const Kernel* kernel = kernel_of(record, finding);
  const Seconds whole = kernel != nullptr ? kernel->total_seconds() : record.time.in_cuda_after_startup();
  return finding.saves_seconds >= least_saving && finding.saves_seconds >= least_share * whole;
}

}  // namespace

void find_causes(Record& record) {
  record.findings.clear();
  if (record.gpus.empty()) return;
  Findings all;
  for (const auto rule : program_rules) std::ranges::move(rule(record), std::back_inserter(all));
  for (Kernel& kernel : record.kernels) {
    kernel.limit = limit_of(record, kernel);
    if (!kernel.debug_build) std::ranges::move(advise(record, kernel), std::back_inserter(all));
  }
  std::erase_if(all, [&](const Finding& finding) { return !is_worth_saying(record, finding); });
  std::ranges::stable_sort(all, {},
                           [](const Finding& finding) { return std::pair(!finding.fault, -finding.saves_seconds); });
  record.findings = std::move(all);
}

}  // namespace warpgauge
