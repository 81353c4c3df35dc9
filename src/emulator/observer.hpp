#pragma once

#include <cstdint>
#include <span>

#include "base/dim3.hpp"
#include "emulator/device.hpp"
#include "emulator/program.hpp"

namespace warpgauge::emulator {

using LaneMask = std::uint32_t;
inline constexpr LaneMask all_lanes = ~0U;

// Shared addresses start here, as on cards that keep the first kilobyte for themselves.
inline constexpr std::uint32_t shared_base = 1024;

struct BlockInfo {
  Dim3 index;
  std::uint64_t number = 0;  // x fastest
  // A worker runs one block at a time, in slot 0, unless blocks wait for each other (a grid sync): then it interleaves
  // several. State that belongs to a block is kept by slot.
  std::uint32_t slot = 0;
};

enum class AccessKind : std::uint8_t { load, store, atomic };

// One warp's access. A generic one that spans spaces is reported once for each. Parameters are not reported.
// cp.async is a global load and a shared store; ldmatrix and wmma report the rows or elements that lanes address.
struct MemoryAccess {
  InstructionId instruction = 0;
  ptx::Space space = ptx::Space::global;  // global, shared, local or constant
  AccessKind kind = AccessKind::load;
  std::uint32_t warp = 0;   // in its block
  LaneMask lanes = 0;       // never empty; lanes that are out of bounds are left out
  std::uint32_t bytes = 0;  // for each lane: 16 for ld.v4.f32

  // The addresses come in one of three forms. Entries for lanes outside `lanes` mean nothing, except as noted.
  // Shared addresses are offsets in the block's window, local ones in the thread's own stack.
  // Regular: lane i is at base + i * stride, where stride is 0 (uniform) or `bytes` (contiguous).
  Address base = 0;
  std::uint32_t stride = 0;

  // Rare: 32 whole addresses, where lanes lie in several allocations or some are out of bounds.
  const Address* addresses = nullptr;

  // Otherwise lane i is at base + offsets[i]. `base` is the lowest address, and inactive lanes have offset 0.
  const std::uint32_t* offsets = nullptr;
  std::uint32_t span = 0;     // the largest offset
  std::uint64_t pattern = 0;  // one observer's accesses with the same number have the same lanes, bytes and offsets

  bool is_regular() const { return addresses == nullptr && offsets == nullptr; }
  Address address(std::uint32_t lane) const {
    return offsets ? base + offsets[lane] : addresses ? addresses[lane] : base + Address{lane} * stride;
  }
};

// How often warps reached an instruction, and their active lanes summed. A false guard still counts as active.
struct Executions {
  std::uint64_t warps = 0, lanes = 0;
};

// Sees what one worker thread executes. No two threads call the same observer.
class Observer {
 public:
  virtual ~Observer() = default;

  // Asked before each block. Following accesses can cost more than executing them, so an observer may choose: for a
  // block that it does not watch it gets no on_access and no on_barrier, but everything else.
  virtual bool watches(const BlockInfo& /*block*/) { return true; }

  virtual void on_block_begin(const BlockInfo& /*block*/) {}
  virtual void on_access(const BlockInfo& /*block*/, const MemoryAccess& /*access*/) {}

  // A barrier opened, or an mbarrier finished a phase. Bit w of `warps` is set for each warp that it orders,
  // which for a barrier of the whole block includes those that have exited.
  virtual void on_barrier(const BlockInfo& /*block*/, std::uint32_t /*warps*/) {}

  // Not called for a block that a fault or a cancel cut short.
  virtual void on_block_end(const BlockInfo& /*block*/, std::uint64_t /*warp_instructions*/) {}

  // The last calls, with this worker's totals by InstructionId: in the blocks that were watched, and then in all.
  virtual void on_watched(std::span<const Executions> /*executions*/) {}
  virtual void on_finish(std::span<const Executions> /*executions*/) {}
};

}  // namespace warpgauge::emulator
