#include "counts/faults.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/units.hpp"

namespace warpgauge::counts {
namespace {

using emulator::Fault;
using emulator::FaultKind;

std::string format_index(const Dim3& index) {
  if (index.z != 0) return fmt::format("({}, {}, {})", index.x, index.y, index.z);
  return index.y != 0 ? fmt::format("({}, {})", index.x, index.y) : std::to_string(index.x);
}

std::string place_of(const Fault& fault) {
  if (!fault.nearest || (fault.space == ptx::Space::global && fault.address < (1U << 20))) {
    return fmt::format("at {:#x}, which is in no allocation", fault.address);
  }
  const emulator::Region& nearest = *fault.nearest;
  const std::string size = format_count(nearest.size);
  const std::string owner = fault.space == ptx::Space::shared
                                ? fmt::format("its block's {} bytes of shared memory", size)
                            : fault.space == ptx::Space::local ? fmt::format("its {} bytes of local memory", size)
                                                               : fmt::format("an allocation of {} bytes", size);
  const emulator::Address end = nearest.address + nearest.size;
  if (fault.address < nearest.address) {
    return fmt::format("{} before the start of {}", count_of(nearest.address - fault.address, "byte"), owner);
  }
  if (fault.address <= end)
    return fmt::format("{} the end of {}", fault.address == end ? "just past" : "across", owner);
  return fmt::format("{} past the end of {}", count_of(fault.address - end, "byte"), owner);
}

std::string what_happened(const Fault& fault) {
  const char* verb = fault.access == emulator::AccessKind::load ? "read" : "wrote";
  const std::string thread =
      fmt::format("Thread {} of block {}", format_index(fault.thread), format_index(fault.block));
  switch (fault.kind) {
    case FaultKind::out_of_bounds:
      return fmt::format(
          "{} {} {}.{}", thread, verb, place_of(fault),
          fault.count > 1 ? fmt::format(" At least {} accesses were out of bounds.", format_count(fault.count)) : "");
    case FaultKind::misaligned:
      return fmt::format("{} {} {} bytes at {:#x}, which is not a multiple of {}.", thread, verb, fault.bytes,
                         fault.address, fault.bytes);
    case FaultKind::assertion: return fmt::format("An assertion failed: {}", trim(fault.detail));
    case FaultKind::deadlock:
      return fmt::format("Block {} can never go on: {}.", format_index(fault.block), fault.detail);
    case FaultKind::stack_overflow: return thread + " overflowed its stack.";
    default: return thread + " trapped.";
  }
}

KernelFault from_fault(const Listing& listing, const Fault& fault) {
  return {fault.kind == FaultKind::out_of_bounds ? "out-of-bounds" : "launch-failed",
          fault.instruction < listing.entries.size() ? listing.location(fault.instruction) : Location{},
          what_happened(fault)};
}

KernelFault from_race(const Listing& listing, const Race& race) {
  const Location& write = listing.location(race.writer);
  return {"shared-race", listing.location(race.reader),
          fmt::format("In block {}, warp {} reads shared memory that warp {} writes{}, with no barrier between.",
                      format_index(race.block), race.reading_warp, race.writing_warp,
                      write.known() ? " at " + format_location(write) : "")};
}

}  // namespace

std::vector<KernelFault> faults_of(const Listing& listing, const emulator::LaunchResult& result,
                                   std::span<const Race> races) {
  std::vector<KernelFault> all, distinct;
  if (result.fault && result.fault->kind != FaultKind::uncovered) all.push_back(from_fault(listing, *result.fault));
  for (const Fault& fault : result.out_of_bounds) all.push_back(from_fault(listing, fault));
  for (const Race& race : races) all.push_back(from_race(listing, race));
  add_faults(distinct, all);
  return distinct;
}

}  // namespace warpgauge::counts
