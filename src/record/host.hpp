#pragma once

// What the host did, and how it kept the GPU waiting.

#include <optional>

#include "record/kernels.hpp"

namespace warpgauge {

// Every instant of a run belongs to one phase. Where several things happen at once, the first in this list has it.
enum class Phase : std::uint8_t {
  kernels,
  copies,
  warpgauge,
  jit,
  modules,
  startup,
  shutdown,
  allocation,
  launches,
  other_calls,
  waiting,
  host,
};
WARPGAUGE_NAMES(Phase, "kernels", "copies", "warpgauge", "jit", "modules", "startup", "shutdown", "allocation",
                "launches", "other_calls", "waiting", "host")
inline constexpr std::size_t phase_count = names_of(Phase{}).size();

// "context creation", for people.
const char* describe(Phase phase);

struct TimeBreakdown {
  std::array<Seconds, phase_count> phases{};  // they add up to the wall time
  Seconds blocked_seconds = 0;                // some host thread was waiting for the GPU, busy or not
  Seconds overlapped_seconds = 0;             // a copy ran beside a kernel

  Seconds operator[](Phase phase) const { return phases.at(static_cast<std::size_t>(phase)); }
  Seconds wall() const;
  Seconds in_cuda_after_startup() const;
};

enum class Direction : std::uint8_t { to_device, to_host, on_device, between_devices, on_host, fill };
WARPGAUGE_NAMES(Direction, "to_device", "to_host", "on_device", "between_devices", "on_host", "fill")

enum class MemoryKind : std::uint8_t { device, pageable, pinned, managed };
WARPGAUGE_NAMES(MemoryKind, "device", "pageable", "pinned", "managed")

struct CopyGroup {
  Direction direction = Direction::to_device;
  MemoryKind memory = MemoryKind::device;  // of the host's side, if there is one
  std::uint64_t count = 0, bytes = 0;
  Seconds seconds = 0;
  Location heaviest_at;

  bool crosses_bus() const { return direction == Direction::to_device || direction == Direction::to_host; }
  double rate() const { return seconds > 0 ? static_cast<double>(bytes) / seconds : 0; }
};
WARPGAUGE_FIELDS(CopyGroup, direction, memory, count, bytes, seconds, heaviest_at)

// "host to device, pageable"
std::string describe(const CopyGroup& copies);

// The calls of one CUDA function.
struct CallGroup {
  std::string name;
  std::uint64_t count = 0;
  Seconds seconds = 0;
  Location heaviest_at;
};
WARPGAUGE_FIELDS(CallGroup, name, count, seconds, heaviest_at)

// The work that was issued inside an NVTX range, nested ranges included.
struct Range {
  std::string name;  // "step/forward" for a range inside another
  std::uint64_t count = 0, launches = 0;
  Seconds host_seconds = 0, kernel_seconds = 0, copy_seconds = 0;
};
WARPGAUGE_FIELDS(Range, name, count, launches, host_seconds, kernel_seconds, copy_seconds)

// The times that the GPU sat idle between two kernels for one reason.
struct Stalls {
  std::uint64_t count = 0;
  Seconds idle_seconds = 0, longest_seconds = 0;
  Seconds host_seconds = 0;  // the part of the idle time in which the host was working, not waiting
  Seconds busy_seconds = 0;  // the GPU's work just before these stalls, which the host's could have overlapped
  std::string call;
  Location heaviest_at;
};
WARPGAUGE_FIELDS(Stalls, count, idle_seconds, longest_seconds, host_seconds, busy_seconds, call, heaviest_at)

struct Pacing {
  Stalls host_work;      // host code ran for long
  Stalls bare_waits;     // the host waited, used no result, timed nothing, and launched again
  Stalls readbacks;      // the host waited for a few bytes, and launched again
  Stalls reallocations;  // memory was freed and allocated again
};
WARPGAUGE_FIELDS(Pacing, host_work, bare_waits, readbacks, reallocations)

struct MemoryUse {
  std::uint64_t peak_device_bytes = 0;
  std::uint64_t pageable_buffer_bytes = 0;  // the distinct pageable memory in copies: what pinning would have to cover
};
WARPGAUGE_FIELDS(MemoryUse, peak_device_bytes, pageable_buffer_bytes)

// The program read a clock while work that it had launched since its last reading was still running.
struct EarlyClockRead {
  Location location;
  std::string kernel;
  std::uint64_t count = 0;
  Seconds read_seconds = 0;  // means: between the two readings,
  Seconds true_seconds = 0;  // and from the first reading to the end of the work
};
WARPGAUGE_FIELDS(EarlyClockRead, location, kernel, count, read_seconds, true_seconds)

WARPGAUGE_FIELDS(LaunchBounds, max_threads, max_dynamic_shared_bytes, cooperative)

// The error is one that a running kernel raises, and that every later call then returns.
bool is_kernel_error(std::string_view error);

struct FailedLaunch {
  LaunchShape shape;
  KernelResources resources;
  LaunchBounds bounds;
};
WARPGAUGE_FIELDS(FailedLaunch, shape, resources, bounds)

// Calls that returned one error at one place.
struct Failure {
  std::string call, error;  // "cudaMalloc", "cudaErrorMemoryAllocation"
  std::string kernel;       // the one launched or, for an error that a kernel raised, the last one before it
  Location location;
  std::uint64_t count = 0;
  std::uint32_t gpu = 0;
  std::optional<FailedLaunch> launch;
  std::uint64_t requested_bytes = 0, allocated_bytes = 0;  // for an allocation: its size, and what was already held
};
WARPGAUGE_FIELDS(Failure, call, error, kernel, location, count, gpu, launch, requested_bytes, allocated_bytes)

}  // namespace warpgauge
