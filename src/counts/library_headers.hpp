#pragma once

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace warpgauge {

// Whether a source file is CUDA's or the C++ library's, and so not the user's to change.
inline bool is_library_header(std::string_view file) {
  constexpr std::array folders = {"/usr/include/",     "-linux/include/", "/bin/../include/",
                                  "/bin/..//include/", "/include/cccl/",  "/include/crt/",
                                  "/include/c++/",     "/include/cub/",   "/include/thrust/"};
  return std::ranges::any_of(folders, [&](const char* folder) { return contains(file, folder); });
}

}  // namespace warpgauge
