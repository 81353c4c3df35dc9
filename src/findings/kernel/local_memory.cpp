#include <fmt/core.h>

#include "findings/kernel/rules.hpp"
#include "model/local_frames.hpp"

namespace warpgauge::advice {
namespace {

// The local array of a math function's slow path is slow-math's to mention.
Counts local_arrays_of(const KernelProfile& profile) {
  Counts own = profile.counts;
  for (const CostlyMath& math : profile.costly_math) own.add(math.excess, -1);
  return own;
}

Advice about_spills(const Subject& subject, const Counts& spills) {
  const KernelResources& resources = subject.group.resources;
  Variant mended = subject.variant();
  mended.resources.local_bytes = static_cast<std::uint32_t>(mended.profile.frame_bytes);
  return {subject.profile().pressure.location,
          fmt::format("Its {} registers are too few, so {} a thread spill to local memory: about {} of traffic.",
                      resources.registers, format_bytes(resources.local_bytes - subject.profile().frame_bytes),
                      format_bytes(spills.local_bytes)),
          "Loosen __launch_bounds__ or -maxrregcount, or keep fewer values alive at once.", subject.saving(mended)};
}

// Priced as the same accesses to shared memory, with a bank for each lane.
Advice about_arrays(const Subject& subject, const Counts& own) {
  Variant mended = subject.variant();
  Counts& counts = mended.profile.counts;
  counts.shared_passes += counts.local_bytes / cache_line_bytes;
  drop_local_accesses(counts);
  mended.resources.local_bytes = 0;
  const auto lines_touched = [](const Counts& line) { return line.local_load_lines + line.local_store_lines; };
  return {subject.worst_line(lines_touched).location,
          fmt::format("An array that is indexed at run time lives in local memory: {} a thread, and {} of traffic.",
                      format_bytes(subject.group.resources.local_bytes),
                      format_bytes(sector_bytes * (own.local_load_sectors + own.local_store_sectors))),
          "Index it only by constants, in unrolled loops, so that it stays in registers, or move it to shared memory.",
          subject.saving(mended)};
}

}  // namespace

std::optional<Advice> local_memory(const Subject& subject) {
  if (subject.group.resources.local_bytes == 0) return std::nullopt;
  const Counts spills = spills_of(subject.group.resources, subject.profile());
  const Counts own = local_arrays_of(subject.profile());
  if (spills.local_requests > own.local_requests) return about_spills(subject, spills);
  if (own.local_requests >= 1) return about_arrays(subject, own);
  return std::nullopt;
}

}  // namespace warpgauge::advice
