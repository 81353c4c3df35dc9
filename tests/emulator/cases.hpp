#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/dim3.hpp"

// The table in cases.txt: instructions whose results were recorded on a GPU.
namespace warpgauge::emulator {

using Words = std::vector<std::uint32_t>;

struct Case {
  static constexpr LaunchShape shape{{8}, {256}};
  static constexpr std::uint32_t threads = 2048, words_per_thread = 16;  // in each input and in the output

  std::string text;          // as in the table, with its alternatives chosen
  int accurate_bits = 0;     // 0 for an exact case
  bool is_absolute = false;  // whether those bits count from 1 for results below 1

  // Its parameters are the output and the inputs a, b and c.
  std::string kernel(std::string_view name) const;
  const Words& input(char letter) const;
  std::string type_of(char letter) const;
};

std::vector<Case> read_cases();

// Each of the first 1024 threads has one pair of edge values in a and b. The other threads have random values.
const Words& input_values(const std::string& type, char letter);
std::uint32_t register_bits(const std::string& type);

// A line of the recording: a digest of an exact case's output, or a sample of an approximate one's.
std::string summarise(const Case& tested, const Words& output);
std::map<std::string, std::string> read_recording();

// Empty if the output agrees with the recorded summary.
std::string compare_with_recording(const Case& tested, const Words& output, const std::string& recorded);

// The first few threads whose outputs differ, with their inputs.
std::string describe_differences(const Case& tested, const Words& emulated, const Words& measured);

}  // namespace warpgauge::emulator
