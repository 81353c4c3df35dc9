#pragma once

// Sentences that the terminal and the page share.

#include "record/record.hpp"

namespace warpgauge {

// The longest first.
std::array<Phase, phase_count> phases_by_time(const TimeBreakdown& time);

// "transpose.cu on NVIDIA H100 80GB HBM3, measured"
std::string headline(const Record& record);

// Where the time went, in a sentence or two.
std::string verdict(const Record& record);

// What the reader must know before trusting the figures: that the record is partial, narrowed or predicted.
std::vector<std::string> caveats(const Record& record);

// "14% of what the memory can deliver", or why the kernel has no counts; "" if there is nothing to say.
std::string kernel_verdict(const Kernel& kernel);

// Which launches and what share of their blocks the counts come from; "" for all of them.
std::string sampling_of(const LaunchGroup& group);

}  // namespace warpgauge
