#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpgauge {

// Runs of letters and runs of digits, less the words that every card has: "GeForce RTX4090" is {rtx, 4090}.
std::vector<std::string> words_of(std::string_view name);

// "NVIDIA GeForce RTX 4090 D" is rtx-4090-d.
std::string id_from_name(std::string_view name);

}  // namespace warpgauge
