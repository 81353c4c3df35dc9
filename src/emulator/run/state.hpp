#pragma once

#include <cstdlib>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "emulator/code.hpp"
#include "emulator/launch.hpp"
#include "emulator/run/pending_sums.hpp"

// What a running launch consists of.
namespace warpgauge::emulator {

// Zeroed bytes, aligned for any slot. Pages that are never touched cost no memory.
class Buffer {
 public:
  explicit Buffer(std::size_t bytes);
  std::byte* data() const { return data_; }

 private:
  std::unique_ptr<void, decltype(&std::free)> allocation_;
  std::byte* data_;
};

// The same for every worker.
struct Launch {
  const Kernel& kernel;
  const Code& code;
  const LaunchShape& shape;
  const LaunchOptions& options;
  DeviceMemory& memory;
  HostServices& host;
  Region arguments, grid_workspace;
  u64 start_nanoseconds = 0;
  std::array<std::vector<u32>, 3> thread_indices;  // x, y and z, by thread, in whole warps

  u32 shared_end() const { return code.dynamic_shared_start + shape.dynamic_shared_bytes; }
  // An odd number of cache lines, so that the lanes' stacks fall in different sets.
  u32 stack_stride() const { return ptx::align_up(code.stack_bytes, frame_alignment) | frame_alignment; }
};

// Lanes of a warp that are at the same place.
struct Group {
  enum class State : u8 {
    ready,     // to execute `segment`
    deferred,  // the same, but it is spinning, so the others go first
    at_gate,   // waiting at the end of `segment`
    at_barrier,
  };

  const Segment* segment = nullptr;
  LaneMask lanes = 0;
  u32 depth = 0;  // of calls
  State state = State::ready;
};

// Notices that a warp keeps reading the same values from the same addresses, by Brent's search for a cycle.
class SpinDetector {
 public:
  bool repeats(u64 digest);

 private:
  u64 remembered_ = 0;
  u32 age_ = 0, patience_ = 1, repetitions_ = 0;
};

struct Call {
  const Segment* from = nullptr;
  const Routine* routine = nullptr;
  u32 frame = 0, stack_top = 0;  // the caller's
  bool saved_registers = false;
};

struct ThreadStack {
  std::vector<Call> calls;
  std::vector<u64> saved;
  u32 top = 0;
};

// A warp has this only from its first instruction to its last, so warps that never wait all use the same one.
struct WarpStorage {
  explicit WarpStorage(const Launch& launch)
      : registers(launch.code.warp_bytes), local(std::size_t{launch.stack_stride()} * warp_size) {}

  Buffer registers, local;
  std::array<ThreadStack, warp_size> stacks;
  std::array<LaneMask, warp_size> awaited{};  // by lanes at a gate
  bool has_used_stacks = false;               // they are set up at the first call
};

struct BarrierVote {
  u32 threads = 0, in_favour = 0;
};

struct Warp {
  u32 index = 0;
  LaneMask alive = 0;
  std::vector<Group> groups;  // all but the one that is executing
  std::unique_ptr<WarpStorage> storage;
  SpinDetector spin;
  u64 clock_reads = 0, polling_turns = 0;

  // The barrier that its lanes are gathering at, and the outcome of the last one.
  u32 barrier = 0, barrier_threads = 0;
  BarrierVote vote, outcome;
};

struct Barrier {
  u32 arrived = 0, waiting = 0;  // a bit for each warp
  u32 expected_warps = 0;        // 0 for all that are alive
  BarrierVote vote;
};

struct Block {
  static constexpr u32 barrier_count = 16;

  explicit Block(const Launch& launch)
      : common(launch.code.common_bytes), shared(launch.shared_end()), warps(launch.shape.warps_per_block()) {}

  BlockInfo info;
  bool is_watched = false;
  Buffer common, shared;
  std::vector<Warp> warps;
  u32 alive = 0, runnable = 0;  // a bit for each warp
  std::array<Barrier, barrier_count> barriers;
  u32 barriers_in_use = 0;
  u64 instructions = 0, slept_nanoseconds = 0;
};

// While lanes that met from different places execute a shuffle or a vote: all of them, and what they brought.
struct Exchange {
  LaneMask lanes = 0;
  const std::byte* values = nullptr;
};

// One worker's view, which every op receives.
struct Context {
  explicit Context(const Launch& launch) : launch(launch), watched(launch.code.segments.size()), unwatched(watched) {}

  Banks banks() const { return {warp->storage->registers.data(), block->common.data() + launch.code.common_bytes}; }
  const Slot* all_slots(const Op& op) const { return &launch.code.slots[op.all_slots]; }

  // A fault at this lane of the current warp.
  Fault fault(FaultKind kind, InstructionId instruction, u32 lane, std::string detail = {}) const;

  // Lets other lanes, warps and blocks go first at the end of the current iteration.
  void note_spinning() {
    is_spinning = true;
    chain_ends_at = turn_ends_at = 0;
  }

  LaneMask lanes = all_lanes;  // active
  u32 lane_count = warp_size;
  Warp* warp = nullptr;
  Block* block = nullptr;
  Observer* observer = nullptr;  // null while a block runs unwatched
  Observer* own_observer = nullptr;
  const Launch& launch;
  Exchange exchange;

  const Segment* segment = nullptr;         // that is executing
  const Segment* horizon = nullptr;         // ops go on by themselves only to segments before this
  u64 chain_ends_at = 0, turn_ends_at = 0;  // in Block::instructions
  bool is_spinning = false, has_polled = false;
  u64 shapes_analysed = 0, longest_sleep = 0;

  std::vector<Executions> watched, unwatched;  // by segment
  Executions* executions = nullptr;            // whichever the current block adds to
  PendingSums pending_sums;
  bool is_summing = false;  // while an op that may defer its additions finds its addresses
  std::map<InstructionId, Fault> out_of_bounds;
  alignas(slot_alignment) std::array<std::byte, slot_alignment> zeros{},
      discarded{};  // for lanes that are out of bounds
  std::vector<std::unique_ptr<WarpStorage>> spare_storage;
};

// Thrown to end the launch.
struct Halt {
  Fault fault;
};

}  // namespace warpgauge::emulator
