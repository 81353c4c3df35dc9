#pragma once

// The rules about faults and about the program as a whole. Each gives what it sees, however small the saving.

#include "record/record.hpp"

namespace warpgauge::findings {

using Findings = std::vector<Finding>;

Findings launch_failed(const Record& record);
Findings kernel_faults(const Record& record);
Findings unsynchronized_timing(const Record& record);
Findings long_kernel(const Record& record);

Findings startup(const Record& record);
Findings jit_compile(const Record& record);
Findings debug_build(const Record& record);
Findings transfer_bound(const Record& record);
Findings pageable_copy(const Record& record);
Findings launch_overhead(const Record& record);
Findings host_bound(const Record& record);
Findings needless_sync(const Record& record);
Findings allocation_in_loop(const Record& record);
Findings no_overlap(const Record& record);

// Fewer stalls than this are not a loop.
inline constexpr std::uint64_t least_repeats = 3;

}  // namespace warpgauge::findings
