#pragma once

// What the tracer, the stand-in and the sampler tell the parent. An event is one of these structs, sometimes
// followed by text. Both ends are always the same build, so the layout is no stored format.

#include <array>
#include <cstdint>

#include "record/host.hpp"

namespace warpgauge::events {

// A name that a Text event has defined, or a call site that a Site event has. 0 is none.
using TextId = std::uint32_t;
using SiteId = std::uint64_t;

enum class Type : std::uint32_t {
  text,
  site,
  attach,
  detach,
  device,
  call,
  interlude,
  kernel,
  copy,
  failure,
  range,
  clock_read,
  debug_kernel,
  kernel_report,
  note,
};

struct Text {  // followed by the text
  static constexpr Type type = Type::text;
  TextId id;
};

struct Frame {
  TextId module;
  std::uint64_t offset;
};

struct Site {  // followed by a Python traceback, if there is one
  static constexpr Type type = Type::site;
  SiteId id;
  std::uint32_t depth;
  std::array<Frame, 24> frames;  // the innermost first
};

// The process starts to use CUDA. Versions are as CUDA gives them: 13000 is 13.0.
struct Attach {
  static constexpr Type type = Type::attach;
  int driver_version, cupti_version;
};

// The process ends in good order, and has told everything.
struct Detach {
  static constexpr Type type = Type::detach;
  Nanoseconds time;
  Nanoseconds emulation_wall, emulation_cpu;  // spent executing kernels
};

// A real card, followed by its name. The stand-in sends none: its card is the one that the parent chose.
struct Device {
  static constexpr Type type = Type::device;
  std::uint32_t index;
  std::array<char, 16> uuid;
  int compute_capability;
  std::uint32_t multiprocessors;
  std::uint64_t memory_bytes, l2_bytes;
  double clock_hz, bandwidth;
};

enum class CallKind : std::uint8_t {
  launch,  // of a kernel or a graph
  copy,    // returns when the copy is done
  queued_copy,
  fill,
  wait,
  event_time,  // reads the time between two events
  allocate_device,
  allocate_pinned,
  allocate_managed,
  release,
  startup,
  shutdown,
  load_module,
  other,
};

inline bool blocks(CallKind kind) { return kind == CallKind::wait || kind == CallKind::copy; }

// A call into CUDA, sent when it returns.
struct Call {
  static constexpr Type type = Type::call;
  Nanoseconds start, end;
  CallKind kind;
  TextId name;
  std::uint32_t correlation;  // counts up from 1; the kernels and copies that the call issues carry the same number
  TextId kernel;              // the mangled name, for a kernel's launch
  std::uint64_t address;      // what was allocated or released, or the host's side of a copy
  std::uint64_t bytes;
  SiteId site;
  std::uint32_t thread;
};

// A stretch of start-up, module loading, JIT compilation or warpgauge's own work, inside a call or not.
struct Interlude {
  static constexpr Type type = Type::interlude;
  Nanoseconds start, end;
  Phase phase;
  std::uint32_t thread;  // 0 if unknown
};

// When and where the GPU did something.
struct Execution {
  Nanoseconds start, end;
  std::uint32_t correlation, device, stream;
};

struct Kernel {
  static constexpr Type type = Type::kernel;
  Execution run;
  TextId name;  // mangled; for an emulated library call, the call's name, such as "cublasSgemm"
  LaunchShape shape;
  KernelResources resources;
  bool from_graph, from_library;
};

struct Copy {
  static constexpr Type type = Type::copy;
  Execution run;
  std::uint64_t bytes;
  Direction direction;
  MemoryKind memory;
};

// A call that returned an error. Its time may follow as a Call of no kind.
struct Failure {
  static constexpr Type type = Type::failure;
  TextId call, error, kernel;
  SiteId site;
  std::uint32_t device;
  bool is_launch;
  FailedLaunch launch;
  std::uint64_t requested_bytes;
};

// An NVTX range opens, followed by its name, or closes.
struct Range {
  static constexpr Type type = Type::range;
  Nanoseconds time;
  std::uint32_t thread;
  std::uint64_t id;  // 0 for a range on the thread's stack
  bool opens;
  Nanoseconds paused = 0;  // the process's pauses so far, where `time` includes them
};

// The program reads a clock, for the first time on this thread since a call into CUDA.
struct ClockRead {
  static constexpr Type type = Type::clock_read;
  Nanoseconds time, interval;  // the second is since the thread's last reading, as the program sees it
  std::uint32_t thread;
  SiteId site;  // only if a launch is pending
};

// This kernel was compiled with -G.
struct DebugKernel {
  static constexpr Type type = Type::debug_kernel;
  TextId name;
};

struct KernelReport {  // followed by the JSON of a warpgauge::KernelReport
  static constexpr Type type = Type::kernel_report;
  TextId name;
  LaunchShape shape;
};

struct Note {  // followed by a sentence for the user
  static constexpr Type type = Type::note;
  enum class Effect : std::uint8_t {
    none,
    partial,       // something is missing from the record
    results_void,  // blocks were skipped
    fatal,         // warpgauge could not do its job, and exits with 2
  } effect;
};

}  // namespace warpgauge::events
