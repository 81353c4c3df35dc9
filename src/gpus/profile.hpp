#pragma once

// What `gpus --measure` saves.

#include <optional>
#include <string>
#include <string_view>

#include "gpus/gpu.hpp"

namespace warpgauge {

inline constexpr int profile_format = 1;

struct CpuSpeed {
  std::string name;
  std::uint32_t threads = 0;
  double bandwidth = 0, fp32_flops = 0;  // of all threads together
};

struct Profile {
  std::string created;     // UTC, ISO 8601
  std::optional<Gpu> gpu;  // what the driver says of it, and its measurements
  CpuSpeed cpu;
};

std::string to_json(const Profile& profile);

// Throws, naming `source` and the field, if the text is damaged or comes from a newer format.
Profile profile_from_json(std::string_view text, const std::string& source);

}  // namespace warpgauge
