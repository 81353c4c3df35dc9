#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpgauge {

// The pieces between separators, empty ones included. They point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string join(const std::vector<std::string>& pieces, std::string_view separator);

std::string_view trim(std::string_view text);

std::string lowercase(std::string_view text);

// With control characters made spaces, so that the text cannot steer a terminal.
std::string printable(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

// With * or ?, a shell pattern for the whole name; otherwise any part of it.
bool matches(const std::string& pattern, const std::string& name);

}  // namespace warpgauge
