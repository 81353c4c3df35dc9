#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "gpus/gpu.hpp"

namespace warpgauge {

inline constexpr std::string_view default_gpu = "h100-sxm";

// Where the user keeps tables of cards (*.csv) and profiles (*.json).
std::filesystem::path user_gpus_folder();

// The built-in cards and profiles, then those in the folder. A damaged file throws, naming the place and the cause.
std::vector<Gpu> load_catalogue(const std::filesystem::path& folder);

// With the user's folder, read once.
const std::vector<Gpu>& catalogue();

// By id, or loosely by name: "RTX 4090", "4090" and "rtx-4090" are one card. An unknown or ambiguous name throws,
// listing the nearest.
const Gpu& find_gpu(std::string_view name);

// The architecture with this compute capability, or else the nearest older one.
Architecture architecture_of(int compute_capability);

// Completes what a driver reports about a card with what only the catalogue knows.
Gpu identify(Gpu reported);

}  // namespace warpgauge
