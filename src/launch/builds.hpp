#pragma once

#include <filesystem>

#include "record/record.hpp"

namespace warpgauge {

// Gives the kernels their registers and spills on each architecture, from the PTX that the run left in its folder.
// What is not compiled within a few seconds is left out.
void add_builds(Record& record, const std::filesystem::path& ptxas, const std::filesystem::path& run_folder);

}  // namespace warpgauge
