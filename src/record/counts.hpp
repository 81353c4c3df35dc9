#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace warpgauge {

// The unit of a multiprocessor that executes an instruction.
enum class Pipe : std::uint8_t { integer, fp16, fp32, fp64, special, conversion, tensor, memory, shuffle, control };
inline constexpr std::array pipe_names = {"integer",    "fp16",   "fp32",   "fp64",    "special",
                                          "conversion", "tensor", "memory", "shuffle", "control"};

// What a kernel, or one of its source lines, does in one launch. Every field adds up and scales linearly.
struct Counts {
  double warp_instructions = 0;
  double thread_instructions = 0;  // over warp_instructions, this is the mean of active lanes
  std::array<double, pipe_names.size()> pipe_instructions{};
  double fp16_flops = 0, fp32_flops = 0, fp64_flops = 0, tensor_flops = 0;

  // A request is one warp's global `ld` or `st`; its sectors are the distinct 32-byte pieces that it touches.
  double load_requests = 0, load_sectors = 0, store_requests = 0, store_sectors = 0;
  double dram_read_bytes = 0, dram_write_bytes = 0;  // touched for the first time in the launch

  double shared_requests = 0, bank_conflicts = 0;
  double atomic_requests = 0, atomic_collisions = 0;
  double local_bytes = 0;
};

struct LineCounts {
  std::string file;
  std::uint32_t line = 0;
  Counts counts;
};

// What the emulator learns about a launch, scaled up to the whole grid. It depends on no particular card.
struct KernelProfile {
  Counts counts;
  std::vector<LineCounts> lines;
  double sampled_fraction = 1;  // of the blocks
};

}  // namespace warpgauge
