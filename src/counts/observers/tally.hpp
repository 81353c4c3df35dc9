#pragma once

#include <algorithm>
#include <limits>
#include <unordered_map>
#include <vector>

#include "counts/code/listing.hpp"
#include "counts/observers/races.hpp"
#include "counts/observers/reuse.hpp"

namespace warpgauge::counts {

struct LineRange {
  std::uint64_t first = std::numeric_limits<std::uint64_t>::max(), last = 0;

  bool empty() const { return first > last; }
  double bytes() const { return empty() ? 0 : static_cast<double>(last - first + 1) * cache_line_bytes; }
  void include(const LineRange& other) { *this = {std::min(first, other.first), std::max(last, other.last)}; }
};

// What one instruction touched in global memory. Counts are of sectors.
struct Reach {
  bool written = false;
  LineRange range;
  std::uint64_t touched = 0, new_to_launch = 0;
  std::uint64_t traced = 0, new_to_block = 0;  // in the traced blocks only

  void add(const Reach& other);
};

struct SiteTally {
  Counts counts;
  Reach reach;
};

// A line of global memory that atomics went to.
struct AtomicLine {
  emulator::InstructionId instruction = 0;
  std::uint64_t first_block = 0;
  bool several_blocks = false;
  std::uint64_t requests = 0, passes = 0, address_passes = 0;

  void add(const AtomicLine& other);
};

struct PartTally {
  std::uint64_t blocks = 0, instructions = 0, heaviest = 0;

  void add(const PartTally& other);
};

// What some blocks of a launch did. The costly things are followed in a few of them only: the traced blocks.
struct Tally {
  explicit Tally(const Listing& listing) : executions(listing.entries.size()), sites(listing.sites.size()) {}

  std::vector<emulator::Executions> executions;
  std::vector<SiteTally> sites;
  std::array<PartTally, 16> parts{};  // of the grid
  std::unordered_map<std::uint64_t, AtomicLine> atomic_lines;

  std::uint64_t traced_blocks = 0;
  ReuseTimes reuse;
  double chain_excess = 0;                // each block's longest chain less its mean warp's
  std::vector<LineRange> first_requests;  // by site, in one block: an inner one if there was any
  bool from_inner_block = false;
  std::vector<Race> races;

  std::uint64_t blocks() const;
  void add(const Tally& other);

  // A line that is contended shows up early, so once there are many, later ones are passed over.
  void add_atomics(std::uint64_t line, const AtomicLine& atomics);
};

}  // namespace warpgauge::counts
