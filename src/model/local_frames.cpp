#include "model/local_frames.hpp"

#include <algorithm>
#include <cmath>

namespace warpgauge {
namespace {

constexpr double word_bytes = 4;

// An array in registers is indexed by a comparison and a move for each of its words.
void index_in_registers(Counts& counts, double frame_bytes) {
  constexpr double most_words = 8;
  const double selections = counts.local_requests * std::min(frame_bytes / word_bytes, most_words);
  counts.warp_instructions += 2 * selections - counts.local_requests;
  counts.integer_instructions += 2 * selections;
  counts.movable_instructions += selections;
  drop_local_accesses(counts);
}

}  // namespace

Counts as_compiled(const KernelResources& resources, const KernelProfile& profile) {
  Counts counts = profile.counts;
  if (resources.local_bytes == 0) index_in_registers(counts, profile.frame_bytes);
  counts.add(spills_of(resources, profile));
  return counts;
}

// The spilled words are taken to be used as often as the others that are alive beside them.
Counts spills_of(const KernelResources& resources, const KernelProfile& profile) {
  constexpr double frame_alignment = 8;
  const double spilled_bytes =
      resources.local_bytes - std::ceil(profile.frame_bytes / frame_alignment) * frame_alignment;
  if (spilled_bytes <= 0) return {};
  const double accesses = std::min(spilled_bytes / word_bytes / std::max(profile.pressure.live_words, 1.0), 1.0) *
                          profile.pressure.word_uses;
  Counts spills;
  spills.warp_instructions = spills.memory_instructions = spills.local_requests = accesses;
  spills.thread_instructions = accesses * warp_size;
  spills.local_bytes = accesses * cache_line_bytes;
  spills.local_load_lines = spills.local_store_lines = accesses / 2;
  spills.local_load_sectors = spills.local_store_sectors = accesses / 2 * sectors_per_line;
  return spills;
}

void drop_local_accesses(Counts& counts) {
  counts.memory_instructions -= std::min(counts.memory_instructions, counts.local_requests);
  counts.local_bytes = counts.local_requests = counts.local_load_lines = counts.local_store_lines = 0;
  counts.local_load_sectors = counts.local_store_sectors = counts.partial_local_sectors = 0;
}

}  // namespace warpgauge
