#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/dim3.hpp"

namespace warpgauge {

using Seconds = double;
using Nanoseconds = std::int64_t;

constexpr Seconds to_seconds(Nanoseconds time) { return static_cast<double>(time) * 1e-9; }
constexpr Nanoseconds to_nanoseconds(Seconds time) { return static_cast<Nanoseconds>(time * 1e9); }

// Three significant digits and a unit. Bytes use powers of 1000.
std::string format_time(Seconds time);
std::string format_bytes(double bytes);
std::string format_rate(double bytes_per_second);
std::string format_percent(double fraction);
std::string format_count(std::uint64_t count);  // 1,234,567
std::string format_dim(const Dim3& dim);        // 256, or 32x8

// "1 launch", "2 launches". The plural defaults to adding an s.
std::string count_of(std::uint64_t count, std::string_view singular, std::string_view plural = {});

}  // namespace warpgauge
