#pragma once

#include <array>
#include <cstdint>

#include "base/units.hpp"
#include "gpus/occupancy.hpp"
#include "record/counts.hpp"

namespace warpgauge {

// What a launch can be waiting for.
enum class Resource : std::uint8_t {
  dram,
  l2,
  l1,  // and shared memory, which is the same hardware
  atomics,
  issue,
  fp32,
  fp64,
  integer,
  special,
  tensor,
  latency,
  dispatch,
  launch,
};
inline constexpr std::size_t resource_count = static_cast<std::size_t>(Resource::launch) + 1;

// Completes "14% of ...": "what the memory can deliver".
const char* describe(Resource resource);

struct Prediction {
  Seconds seconds = 0;
  std::array<Seconds, resource_count> busy{};  // how long each resource would take alone, spread over the whole card

  Seconds& operator[](Resource resource) { return busy.at(static_cast<std::size_t>(resource)); }
  Seconds operator[](Resource resource) const { return busy.at(static_cast<std::size_t>(resource)); }
  double share(Resource resource) const { return (*this)[resource] / seconds; }
  Resource limiter() const;
};

Prediction predict_launch(const Gpu& gpu, const LaunchShape& shape, const KernelResources& resources,
                          const KernelProfile& profile);

// fp16, which stands for bf16 too, and tf32 use tensor cores where the card has them.
enum class Precision : std::uint8_t { fp16, tf32, fp32, fp64 };

// A tuned library's kernel that does this much arithmetic and must move this many bytes.
Prediction predict_library_call(const Gpu& gpu, double flops, Precision precision, double bytes);

// The same from the counts that stand for such a call: FLOPs and bytes, and no instructions.
Prediction predict_library_call(const Gpu& gpu, const Counts& counts);

}  // namespace warpgauge
