#include "record/host.hpp"

#include <numeric>

#include "base/text.hpp"

namespace warpgauge {

const char* describe(Phase phase) {
  constexpr std::array<const char*, phase_count> texts = {
      "kernels",          "copies",     "warpgauge itself", "JIT compilation",  "module loading", "context creation",
      "context teardown", "allocation", "launch calls",     "other CUDA calls", "waiting",        "host code"};
  return texts.at(static_cast<std::size_t>(phase));
}

Seconds TimeBreakdown::wall() const { return std::accumulate(phases.begin(), phases.end(), 0.0); }

Seconds TimeBreakdown::in_cuda_after_startup() const {
  const TimeBreakdown& time = *this;
  return time[Phase::kernels] + time[Phase::copies] + time[Phase::allocation] + time[Phase::launches] +
         time[Phase::other_calls] + time[Phase::waiting];
}

std::string describe(const CopyGroup& copies) {
  constexpr std::array texts = {"host to device",  "device to host", "device to device",
                                "between devices", "host to host",   "memset"};
  std::string text = texts.at(static_cast<std::size_t>(copies.direction));
  if (copies.memory == MemoryKind::device) return text;
  return text + ", " + names_of(copies.memory).at(static_cast<std::size_t>(copies.memory));
}

bool is_kernel_error(std::string_view error) {
  std::string name = lowercase(error);  // the runtime's spelling and the driver's become one
  std::erase(name, '_');
  constexpr std::array causes = {"illegal",       "misaligned", "launchfail",   "assert",          "launchtimeout",
                                 "hardwarestack", "invalidpc",  "addressspace", "eccuncorrectable"};
  return !contains(name, "illegalstate") &&
         std::ranges::any_of(causes, [&](auto cause) { return contains(name, cause); });
}

}  // namespace warpgauge
