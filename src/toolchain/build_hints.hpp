#pragma once

#include <string>
#include <string_view>

namespace warpgauge {

// What to do about the errors in nvcc's message that have a known cure: a line each, after a line break.
std::string build_hints(std::string_view message);

}  // namespace warpgauge
