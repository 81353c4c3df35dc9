#include <fmt/core.h>

#include "emulator/launch.hpp"

namespace warpgauge::emulator {
namespace {

std::string describe_access(const Fault& fault) {
  const char* verb = fault.access == AccessKind::load ? "read" : fault.access == AccessKind::store ? "write" : "atomic";
  return fmt::format("{}-byte {} {} at {:#x}", fault.bytes, name_of(fault.space), verb, fault.address);
}

std::string describe_distance(const Fault& fault) {
  if (!fault.nearest) return "";
  const Region& region = *fault.nearest;
  const std::string what = fmt::format("the {} bytes at {:#x}", region.size, region.address);
  if (fault.address < region.address) return fmt::format(", {} bytes before {}", region.address - fault.address, what);
  const Address end = region.address + region.size;
  if (fault.address < end) return ", across the end of " + what;
  return fmt::format(", {} bytes after {}", fault.address - end, what);
}

std::string describe_cause(const Fault& fault) {
  switch (fault.kind) {
    case FaultKind::out_of_bounds: return "out of bounds: " + describe_access(fault) + describe_distance(fault);
    case FaultKind::misaligned: return "misaligned address: " + describe_access(fault);
    case FaultKind::deadlock: return "deadlock: " + fault.detail;
    case FaultKind::stack_overflow: return "stack overflow " + fault.detail;
    default: return fault.detail;
  }
}

}  // namespace

std::string describe_place(const Kernel& kernel, InstructionId instruction) {
  const InstructionSite& site = kernel.instructions.at(instruction);
  const std::vector<ptx::SourceLine> lines = site.module->source_lines(*site.instruction);
  const std::string source = lines.empty() ? "" : fmt::format("{}:{}, ", lines.back().file, lines.back().line);
  return fmt::format("{}PTX line {}", source, site.instruction->ptx_line);
}

std::string describe(const Kernel& kernel, const Fault& fault) {
  const auto triple = [](const Dim3& index) { return fmt::format("({},{},{})", index.x, index.y, index.z); };
  return fmt::format("{} (thread {} of block {}, {})", describe_cause(fault), triple(fault.thread), triple(fault.block),
                     describe_place(kernel, fault.instruction));
}

}  // namespace warpgauge::emulator
