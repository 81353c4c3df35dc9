#pragma once

#include "events/channel.hpp"

namespace warpgauge::sampler {

// Samples the launches that one traced process announces, until it hangs up.
void serve(events::Channel& channel);

}  // namespace warpgauge::sampler
