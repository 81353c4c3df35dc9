#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "record/fields.hpp"
#include "record/source.hpp"

namespace warpgauge {

inline constexpr std::uint32_t sector_bytes = 32, cache_line_bytes = 128;
inline constexpr std::uint32_t sectors_per_line = cache_line_bytes / sector_bytes;

// Tensor instructions are counted in m16n8k16 products of halves, or whatever takes as long.
inline constexpr double tensor_unit_flops = 2 * 16 * 8 * 16;

// What a kernel, or one of its source lines, does in one launch. Every field adds up and scales linearly.
struct Counts {
  // Machine instructions, estimated from the PTX that ran.
  double warp_instructions = 0;
  double thread_instructions = 0;  // over warp_instructions, this is the mean of active lanes

  // The warp instructions of each pipe. Branches and the like belong to none.
  double fp32_instructions = 0, fp64_instructions = 0, integer_instructions = 0, multiply_instructions = 0;
  double special_instructions = 0, convert64_instructions = 0, tensor_instructions = 0, memory_instructions = 0;
  double movable_instructions = 0;  // of the integer ones: those that the multiplier can take over
  double fp16_flops = 0, fp32_flops = 0, fp64_flops = 0, tensor_flops = 0;

  // A request is one warp's global `ld` or `st`; its sectors are the distinct 32-byte pieces that it touches.
  double load_requests = 0, load_sectors = 0, store_requests = 0, store_sectors = 0;
  double load_lines = 0, store_lines = 0;                    // the same in 128-byte pieces
  double load_passes = 0, store_passes = 0;                  // through L1, whose banks are those of shared memory
  double needed_load_sectors = 0, needed_store_sectors = 0;  // had each request's bytes been adjacent
  double partial_store_sectors = 0;                          // written in part
  double merged_store_sectors = 0;  // of stores that L1 joins to the one before; their lines and parts are not counted
  double dram_read_bytes = 0, dram_write_bytes = 0;  // touched for the first time in the launch

  // A pass serves one word from each bank. Conflicts are the passes beyond those that the data's size needs.
  double shared_requests = 0, shared_passes = 0, bank_conflicts = 0;
  double constant_replays = 0;  // addresses in a request for constant memory, beyond the first

  // Collisions are the lanes whose address an earlier lane of the request has too. A sector of global memory, or a
  // bank of shared memory, takes a pass for each of them.
  double atomic_requests = 0, atomic_collisions = 0;
  double global_atomic_requests = 0, global_atomic_passes = 0;
  double shared_atomic_passes = 0;

  // Local memory is interleaved: the same word of a warp's 32 threads makes one line.
  double local_bytes = 0, local_requests = 0, local_load_lines = 0, local_store_lines = 0;
  double local_load_sectors = 0, local_store_sectors = 0, partial_local_sectors = 0;

  // Each warp's longest chain of dependent work, summed over the warps: simple arithmetic steps (a slower instruction
  // is several), waits for shared memory, and waits for global memory, one for all loads that are in flight together.
  double chain_steps = 0, chain_shared_waits = 0, chain_global_waits = 0, barriers = 0;

  // Adds `weight` times another launch's or line's counts.
  void add(const Counts& other, double weight = 1);
};
WARPGAUGE_FIELDS(Counts, warp_instructions, thread_instructions, fp32_instructions, fp64_instructions,
                 integer_instructions, multiply_instructions, special_instructions, convert64_instructions,
                 tensor_instructions, memory_instructions, movable_instructions, fp16_flops, fp32_flops, fp64_flops,
                 tensor_flops, load_requests, load_sectors, store_requests, store_sectors, load_lines, store_lines,
                 load_passes, store_passes, merged_store_sectors, needed_load_sectors, needed_store_sectors,
                 partial_store_sectors, dram_read_bytes, dram_write_bytes, shared_requests, shared_passes,
                 bank_conflicts, constant_replays, atomic_requests, atomic_collisions, global_atomic_requests,
                 global_atomic_passes, shared_atomic_passes, local_bytes, local_requests, local_load_lines,
                 local_store_lines, local_load_sectors, local_store_sectors, partial_local_sectors, chain_steps,
                 chain_shared_waits, chain_global_waits, barriers)

struct LineCounts {
  Location location;
  Counts counts;
};
WARPGAUGE_FIELDS(LineCounts, location, counts)

// A stretch of global memory that a launch reads, or one that it writes. Sizes are in whole sectors.
struct ArrayUse {
  bool written = false;
  double bytes = 0;        // distinct in the launch
  double burst_bytes = 0;  // the same in the 64-byte pieces that DRAM moves
  double block_bytes = 0;  // distinct in each block, summed over the blocks
  double reach_bytes = 0;  // between the addresses that a block uses at one time: how far apart reuse by two blocks is
};
WARPGAUGE_FIELDS(ArrayUse, written, bytes, burst_bytes, block_bytes, reach_bytes)

// Entry i has the sectors that a block loads again after each of its warps has brought in about 2^i other lines.
using ReuseDistances = std::array<double, 16>;

// The instructions of the blocks in one of several equal, consecutive parts of the grid, over those of the mean block.
struct GridPart {
  double mean = 1, heaviest = 1;
};
WARPGAUGE_FIELDS(GridPart, mean, heaviest)

// The 512 bytes of global memory that take the most atomics. One slice of L2 serves them all.
struct AtomicHotSpot {
  Location location;
  double requests = 0, passes = 0;
  double float_passes = 0;  // of floating-point atomics on its busiest sector, where each waits for the last one's sum
};
WARPGAUGE_FIELDS(AtomicHotSpot, location, requests, passes, float_passes)

// The code that keeps the most values alive, which is where the compiler spills if it must.
struct RegisterPressure {
  Location location;
  double live_words = 0;
  double word_uses = 0;  // reads and writes, by warps, of the values that are alive there for long
};
WARPGAUGE_FIELDS(RegisterPressure, location, live_words, word_uses)

enum class MathKind : std::uint8_t { stray_double, large_angle, power, integer_division, division, accurate_function };
WARPGAUGE_NAMES(MathKind, "stray_double", "large_angle", "power", "integer_division", "division", "accurate_function")

// Arithmetic that has a cheaper form.
struct CostlyMath {
  MathKind kind = MathKind::stray_double;
  Location location;  // where it costs the most
  Counts excess;      // over the cheaper form; negative where that does more
};
WARPGAUGE_FIELDS(CostlyMath, kind, location, excess)

// What the emulator learns about a launch, scaled up to the whole grid. It depends on no particular card.
struct KernelProfile {
  Counts counts;
  std::vector<LineCounts> lines;  // in the order of the source
  double sampled_fraction = 1;    // of the blocks

  std::vector<ArrayUse> arrays;
  double footprint_bytes = 0;  // of them all, counting once what is both read and written
  ReuseDistances reuse{};
  std::vector<GridPart> spread;  // empty if all blocks are alike
  double chain_skew = 1;         // a block's longest chain, through its barriers, over that of its mean warp
  AtomicHotSpot atomic_hot_spot;
  std::vector<CostlyMath> costly_math;
  double frame_bytes = 0;  // a thread's local memory in the PTX: whatever the compiler adds to it is spills
  RegisterPressure pressure;

  // Makes this the mean of `launches` earlier launches, which it stands for now, and one more.
  void average_in(const KernelProfile& next, std::uint64_t launches);
};
WARPGAUGE_FIELDS(KernelProfile, counts, lines, sampled_fraction, arrays, footprint_bytes, reuse, spread, chain_skew,
                 atomic_hot_spot, costly_math, frame_bytes, pressure)

// Something wrong that a kernel did, as the emulator saw it.
struct KernelFault {
  std::string id;  // "out-of-bounds", "shared-race", or "launch-failed" for an assert, a trap or a deadlock
  Location location;
  std::string evidence;
};
WARPGAUGE_FIELDS(KernelFault, id, location, evidence)

// Adds those of `more` that are of a new kind or at a new place.
void add_faults(std::vector<KernelFault>& faults, std::span<const KernelFault> more);

}  // namespace warpgauge
