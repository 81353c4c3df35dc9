#pragma once

#include "counts/code/listing.hpp"
#include "counts/observers/races.hpp"
#include "emulator/launch.hpp"

namespace warpgauge::counts {

// One for each kind and source line.
std::vector<KernelFault> faults_of(const Listing& listing, const emulator::LaunchResult& result,
                                   std::span<const Race> races);

}  // namespace warpgauge::counts
