#pragma once

#include <string_view>

#include "emulator/decode/builder.hpp"

namespace warpgauge::emulator {

// %tid.x, %clock64 and the like.
Value read_special_register(Builder& builder, std::string_view name);

}  // namespace warpgauge::emulator
