#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace warpgauge::events {

inline bool file_starts_with(std::string_view path, std::initializer_list<std::string_view> prefixes) {
  const std::string_view file = path.substr(path.rfind('/') + 1);
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return file.starts_with(prefix); });
}

// A shared library that the user did not write: its clock reads, failed probes and launch shapes are its own affair.
inline bool is_library(std::string_view path) {
  return file_starts_with(
      path,
      {"libcudart",   "libcublas", "libcudnn", "libcufft",     "libcurand",   "libcusparse", "libcusolver", "libcufile",
       "libcutensor", "libnpp",    "libnvrtc", "libnvJitLink", "libnvshmem",  "libnvinfer",  "libnvjpeg",   "libnccl",
       "libtorch",    "libc10",    "libjax",   "xla_",         "libjemalloc", "libtcmalloc", "libmimalloc", "libc."});
}

}  // namespace warpgauge::events
