#pragma once

#include "gpus/gpu.hpp"
#include "record/timeline.hpp"

namespace warpgauge {

inline constexpr int record_format = 1;

// In an emulated record every time of the GPU's or of a CUDA call is a prediction.
enum class Origin : std::uint8_t { measured, emulated };
WARPGAUGE_NAMES(Origin, "measured", "emulated")

// "measured" or "predicted": the word that goes beside a time.
inline const char* time_word(Origin origin) { return origin == Origin::measured ? "measured" : "predicted"; }

WARPGAUGE_FIELDS(Architecture, compute_capability, max_warps_per_sm, max_blocks_per_sm, max_threads_per_block,
                 registers_per_sm, max_registers_per_thread, register_unit, warp_unit, registers_by_block,
                 shared_bytes_per_sm, max_shared_bytes_per_block, reserved_shared_bytes, shared_unit, fp32_rate,
                 fp64_rate, special_rate, integer_add_rate, integer_multiply_rate, shift_rate, compare_rate, logic_rate,
                 popcount_rate, shuffle_rate, convert64_rate, convert32_rate)
WARPGAUGE_FIELDS(Gpu, name, id, multiprocessors, fp32_lanes, fp64_lanes, clock_hz, memory_bytes, l2_bytes, bandwidth,
                 pcie_generation, watts, launch_price_usd, architecture, measured)

template <class Self, class Visit>
  requires std::same_as<std::remove_const_t<Self>, Measurements>
void each_field(Self& self, Visit&& visit) {
  for (const Quantity& quantity : quantities) visit(quantity.name, self.*quantity.member);
}

struct Program {
  std::string name;                  // for titles: "transpose.cu", "python train.py"
  std::vector<std::string> command;  // as the user gave it: the sources or the executable, then the arguments
  std::vector<std::string> nvcc_flags;
  int exit_code = 0, signal = 0;
  std::uint32_t processes = 0;  // that used CUDA
};
WARPGAUGE_FIELDS(Program, name, command, nvcc_flags, exit_code, signal, processes)

// Versions; "" where one played no part.
struct Software {
  std::string warpgauge, driver, driver_cuda, toolkit, cupti;
};
WARPGAUGE_FIELDS(Software, warpgauge, driver, driver_cuda, toolkit, cupti)

// The part of the run that was asked for.
struct Narrowing {
  std::string range, kernel;
  Seconds delay = 0, duration = 0;  // a duration of 0 lasts to the end

  bool any() const { return !range.empty() || !kernel.empty() || delay > 0 || duration > 0; }
};
WARPGAUGE_FIELDS(Narrowing, range, kernel, delay, duration)

// What emulating cost. These times are measured, and are no part of the program's.
struct Emulation {
  Seconds wall_seconds = 0, cpu_seconds = 0;
  bool results_void = false;  // --sample skipped blocks, so the program computed wrong results
};
WARPGAUGE_FIELDS(Emulation, wall_seconds, cpu_seconds, results_void)

struct Finding {
  std::string id;
  std::string kernel;  // "" for the whole program
  Location source;
  std::string evidence, fix;  // whole sentences
  Seconds saves_seconds = 0;  // predicted, over all launches
  bool fault = false;         // wrong rather than slow
};
WARPGAUGE_FIELDS(Finding, id, kernel, source, evidence, fix, saves_seconds, fault)

struct Record {
  Origin origin = Origin::measured;
  std::string created;    // UTC, ISO 8601
  std::vector<Gpu> gpus;  // those used; empty if the program never reached one
  Program program;
  Software software;
  Narrowing narrowing;
  std::optional<Emulation> emulation;
  bool partial = false;
  std::vector<std::string> notes;  // why it is partial, and whatever else its reader must know

  TimeBreakdown time;
  std::vector<Kernel> kernels;  // these four lists have the most time first
  std::vector<CopyGroup> copies;
  std::vector<CallGroup> calls;
  std::vector<Range> ranges;
  Pacing pacing;
  MemoryUse memory;
  std::vector<EarlyClockRead> early_clock_reads;
  std::vector<Failure> failures;
  std::vector<FaultyKernel> faulty_kernels;

  std::vector<Finding> findings;  // faults first, then by saving
  std::vector<SourceExcerpt> sources;
  Timeline timeline;
};
WARPGAUGE_FIELDS(Record, origin, created, program, software, narrowing, emulation, partial, notes, time, findings,
                 kernels, copies, calls, ranges, pacing, memory, early_clock_reads, failures, faulty_kernels, gpus,
                 sources, timeline)

}  // namespace warpgauge
