#include "findings/program/rules.hpp"

namespace warpgauge::findings {
namespace {

const char* fix_for(const std::string& id) {
  if (id == "out-of-bounds") return "Guard the index against the array's size, or allocate what the kernel uses.";
  if (id == "shared-race") return "Put __syncthreads() between the write and the other warp's use of it.";
  return "The launch ended there, so its results are incomplete. Mend that line first.";
}

}  // namespace

Findings kernel_faults(const Record& record) {
  Findings findings;
  for (const FaultyKernel& kernel : record.faulty_kernels) {
    for (const KernelFault& fault : kernel.faults) {
      findings.push_back({fault.id, kernel.name, fault.location, fault.evidence, fix_for(fault.id), 0, true});
    }
  }
  return findings;
}

}  // namespace warpgauge::findings
