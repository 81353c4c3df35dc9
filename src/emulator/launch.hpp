#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/dim3.hpp"
#include "emulator/device.hpp"
#include "emulator/observer.hpp"
#include "emulator/program.hpp"

namespace warpgauge::emulator {

enum class FaultKind : std::uint8_t { out_of_bounds, misaligned, assertion, trap, deadlock, stack_overflow, uncovered };

struct Fault {
  FaultKind kind = FaultKind::trap;
  InstructionId instruction = 0;  // Kernel::instructions gives its PTX line and source lines
  Dim3 block, thread;
  std::uint64_t count = 1;  // of threads' accesses, for out_of_bounds

  // An assertion's text as the driver prints it; who waits where; what is not covered.
  std::string detail;

  // For out_of_bounds and misaligned. In shared and local memory `nearest` is the block's or the thread's whole space.
  ptx::Space space = ptx::Space::global;
  AccessKind access = AccessKind::load;
  Address address = 0;
  std::uint32_t bytes = 0;
  std::optional<Region> nearest;
};

// "reduce.cu:14, PTX line 52", by the outermost source line.
std::string describe_place(const Kernel& kernel, InstructionId instruction);

// One sentence with the cause, the thread, the source line and the PTX line.
std::string describe(const Kernel& kernel, const Fault& fault);

struct LaunchOptions {
  bool cooperative = false;
  std::optional<std::vector<std::uint64_t>> blocks;  // run only these, by BlockInfo::number
  std::uint32_t threads = 0;                         // at most; 0 for every core, 1 for the calling thread alone
  std::uint32_t multiprocessors = 132;               // for %smid and %nsmid
  double clock_hertz = 1.98e9;                       // relates %clock to %globaltimer

  // Otherwise the first access out of bounds ends the launch. Such reads give 0 and such writes are dropped.
  bool continue_out_of_bounds = true;

  // Called once for each worker that starts, never by two threads at once. The caller keeps the observers.
  std::function<Observer*()> make_observer;

  // Called on the launching thread about ten times a second, with the blocks completed.
  std::function<void(std::uint64_t)> progress;

  // Either one ends the launch within milliseconds, even inside an endless loop.
  const std::atomic<bool>* cancel = nullptr;
  std::optional<std::chrono::steady_clock::time_point> deadline;
};

struct LaunchResult {
  std::uint64_t blocks_completed = 0;
  std::uint64_t warp_instructions = 0;   // of PTX
  double cpu_seconds = 0;                // over all workers, observers included
  std::uint64_t waited_nanoseconds = 0;  // the longest that any block slept or watched a clock
  bool cancelled = false;
  std::optional<Fault> fault;        // the one that ended the launch
  std::vector<Fault> out_of_bounds;  // those that it went on after: the first for each instruction
};

// Runs the kernel to its end. `arguments` are packed at the offsets of the kernel's parameters.
// Throws Error for too few argument bytes or an impossible shape; a card's own limits are for the caller to check.
// No thread outlives the call.
LaunchResult launch(const Kernel& kernel, const LaunchShape& shape, std::span<const std::byte> arguments,
                    DeviceMemory& memory, HostServices& host, const LaunchOptions& options = {});

}  // namespace warpgauge::emulator
