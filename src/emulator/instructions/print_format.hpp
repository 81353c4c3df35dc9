#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "emulator/device.hpp"

namespace warpgauge::emulator {

struct PrintArguments {
  std::function<std::uint64_t(std::uint32_t bytes)> next;  // the next argument's bits
  std::function<std::string(Address address, std::size_t longest)> text_at;
};

// What a kernel's printf prints.
std::string format_print(std::string_view format, const PrintArguments& arguments);

}  // namespace warpgauge::emulator
