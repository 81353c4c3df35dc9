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
  std::uint64_t new_bursts = 0;                // pairs of sectors
  std::uint64_t traced = 0, new_to_block = 0;  // in the traced blocks only

  void add(const Reach& other);
};

struct SiteTally {
  Counts counts;
  Reach reach;
  std::uint64_t watched = 0;  // the executions that these come from
};

// Four lines of global memory that one slice of L2 serves, and the atomics that went to them.
struct AtomicPlace {
  emulator::InstructionId instruction = 0;
  std::uint64_t first_block = 0;
  bool several_blocks = false;
  std::uint64_t requests = 0;
  std::array<std::uint64_t, 16> passes{};  // by sector

  // Each kilobyte is shared by two slices, 256 bytes in turn.
  static std::uint64_t number_of(std::uint64_t line) { return line / 8 * 2 + line / 2 % 2; }
  static std::size_t first_sector_of(std::uint64_t line) { return (line / 4 % 2 * 2 + line % 2) * sectors_per_line; }

  void add(const AtomicPlace& other);
};

struct PartTally {
  std::uint64_t blocks = 0, instructions = 0, heaviest = 0;

  void add(const PartTally& other);
};

// What some blocks of a launch did. Accesses are seen in the watched blocks, and the costliest things in the traced
// ones.
struct Tally {
  explicit Tally(const Listing& listing) : executions(listing.entries.size()), sites(listing.sites.size()) {}

  std::vector<emulator::Executions> executions;
  std::uint64_t watched_blocks = 0;
  std::vector<SiteTally> sites;
  std::array<PartTally, 16> parts{};  // of the grid
  std::unordered_map<std::uint64_t, AtomicPlace> atomic_places;

  std::uint64_t traced_blocks = 0;
  ReuseTimes reuse;
  double chain_excess = 0;                // each block's longest chain less its mean warp's
  std::vector<LineRange> first_requests;  // by site, in one block: an inner one if there was any
  bool from_inner_block = false;
  std::vector<Race> races;

  std::uint64_t blocks() const;

  // How many executions each watched one stands for.
  double scale_of(const Listing& listing, std::uint32_t site) const;

  void add(const Tally& other);

  // A place that is contended shows up early, so once there are many, this gives no more.
  AtomicPlace* atomic_place(std::uint64_t number, emulator::InstructionId instruction, std::uint64_t block);
};

}  // namespace warpgauge::counts
