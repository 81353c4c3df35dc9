#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace warpgauge {

// Bad input or a failure. The text gives the place, the value and a way out; `main` prints it.
class Error : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit Error(fmt::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}
};

}  // namespace warpgauge
