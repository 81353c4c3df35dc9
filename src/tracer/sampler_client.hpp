#pragma once

#include "tracer/launches.hpp"

namespace warpgauge::tracer {

enum class SampleOutcome : std::uint8_t { sampled, missed, refused };

// Holds the launch back for about a tenth of a second at most, while the sampler emulates some of its blocks.
// The GPU's memory is only read. Tells the parent the counts, or why there are none.
SampleOutcome sample(const Launch& launch, const char* name, std::uint64_t launch_number, events::Call& call);

}  // namespace warpgauge::tracer
