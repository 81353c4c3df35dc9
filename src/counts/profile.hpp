#pragma once

#include "counts/observers/tally.hpp"
#include "emulator/device.hpp"

namespace warpgauge::counts {

// The blocks that ran. The first and last of a grid are often unlike the rest, so they stand only for themselves.
struct Sample {
  Sample(const Listing& code, const LaunchShape& launch) : listing(code), shape(launch), edges(code), inner(code) {}

  const Listing& listing;
  LaunchShape shape;
  Tally edges, inner;
  std::vector<Reach> latest;  // by site, of the last blocks to run: how much was still new by then

  std::uint64_t watched_blocks() const { return edges.watched_blocks + inner.watched_blocks; }

  // Each tally with the number of blocks that one of its own stands for.
  std::array<std::pair<const Tally*, double>, 2> strata() const;
};

// Needs at least one block.
KernelProfile profile_of(const Sample& sample, emulator::DeviceMemory& memory);

// Fills in the profile's arrays, footprint and reuse, and returns each site's part of the bytes that are touched first.
std::vector<double> find_arrays(const Sample& sample, emulator::DeviceMemory& memory, KernelProfile& profile);

}  // namespace warpgauge::counts
