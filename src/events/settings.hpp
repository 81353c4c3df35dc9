#pragma once

// The environment variables through which the parent sets up the code inside the user's process.

namespace warpgauge::events {

inline constexpr const char* folder_variable = "WARPGAUGE_FOLDER";    // where the logs go
inline constexpr const char* emulate_variable = "WARPGAUGE_EMULATE";  // the id of the card to stand in for
inline constexpr const char* sample_variable = "WARPGAUGE_SAMPLE";    // set: emulate only some blocks of big launches
inline constexpr const char* ptxas_variable = "WARPGAUGE_PTXAS";      // its path, if there is a toolkit
inline constexpr const char* cupti_variable = "WARPGAUGE_CUPTI";      // folders to look in, separated by colons
inline constexpr const char* counts_variable = "WARPGAUGE_COUNTS";    // set: sample launches on a GPU for counts
inline constexpr const char* kernel_variable = "WARPGAUGE_KERNEL";    // --kernel
inline constexpr const char* window_variable = "WARPGAUGE_WINDOW";    // "from until", in monotonic nanoseconds

}  // namespace warpgauge::events
