#include "toolchain/build_hints.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace warpgauge {
namespace {

struct Removed {
  const char* name;
  int release;
  const char* instead;
};

constexpr auto removed_names = std::to_array<Removed>({
    {"cudaThreadSynchronize", 13, "cudaDeviceSynchronize"},
    {"cudaThreadExit", 13, "cudaDeviceReset"},
    {"cudaThreadSetLimit", 13, "cudaDeviceSetLimit"},
    {"cudaThreadGetLimit", 13, "cudaDeviceGetLimit"},
    {"cudaThreadSetCacheConfig", 13, "cudaDeviceSetCacheConfig"},
    {"cudaThreadGetCacheConfig", 13, "cudaDeviceGetCacheConfig"},
    {"cudaLaunchCooperativeKernelMultiDevice", 13, "one cudaLaunchCooperativeKernel a device"},
    {"clockRate", 13, "cudaDeviceGetAttribute with cudaDevAttrClockRate"},
    {"memoryClockRate", 13, "cudaDeviceGetAttribute with cudaDevAttrMemoryClockRate"},
    {"computeMode", 13, "cudaDeviceGetAttribute with cudaDevAttrComputeMode"},
    {"kernelExecTimeoutEnabled", 13, "cudaDeviceGetAttribute with cudaDevAttrKernelExecTimeout"},
    {"deviceOverlap", 13, "asyncEngineCount"},
    {"nvToolsExt.h", 13, "<nvtx3/nvToolsExt.h>"},
    {"cudaBindTexture", 12, "a texture object, from cudaCreateTextureObject"},
    {"cudaBindTextureToArray", 12, "a texture object, from cudaCreateTextureObject"},
});

// Compilers also echo source lines, so a name counts only where a diagnosis quotes it.
bool is_blamed(std::string_view message, std::string_view name) {
  const std::array quotings = {fmt::format("\"{}\"", name), fmt::format("'{}'", name), fmt::format("‘{}’", name),
                               fmt::format(" {}: No such file", name)};
  return std::ranges::any_of(quotings, [&](const std::string& quoted) { return contains(message, quoted); });
}

}  // namespace

std::string build_hints(std::string_view message) {
  std::string hints;
  for (const auto& [name, release, instead] : removed_names) {
    if (!is_blamed(message, name)) continue;
    hints += fmt::format("\nhint: CUDA {} removed {}; use {}", release, name, instead);
    if (std::string_view(name).starts_with("cudaThread"))
      hints += fmt::format(", or add --nvcc-flags=-D{}={}", name, instead);
  }
  if (contains(message, "Unresolved extern function") || contains(message, "requires separate compilation")) {
    hints += "\nhint: device code that spans files needs --nvcc-flags=-rdc=true";
  }
  if (contains(message, "undefined reference to `main'"))
    hints += "\nhint: name every source file, with the one that has main";
  return hints;
}

}  // namespace warpgauge
