#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "emulator/lanes/matrix_product.hpp"
#include "emulator/op.hpp"

namespace warpgauge::emulator {

// Generic addresses of the spaces that are no part of device memory. No process can map these.
inline constexpr Address window_bytes = Address{1} << 32;
constexpr Address window_of(ptx::Space space) {
  const bool has_window = space == ptx::Space::shared || space == ptx::Space::local || space == ptx::Space::param;
  return has_window ? (Address{0x7E} << 56) + static_cast<Address>(space) * window_bytes : 0;
}

// The first slot of every warp holds each lane's frame pointer.
inline constexpr Slot frame_slot = 0;
inline constexpr u32 frame_alignment = 64;

enum class ExitKind : u8 {
  jump,     // to `next`
  branch,   // lanes whose operands[0] holds go to `taken`
  table,    // to Code::tables[detail][operands[0]]
  gate,     // waits for the lanes in operands[0], to share operands[1] in `next`; `detail` tells kinds apart
  barrier,  // number operands[0], for operands[1] threads, counting operands[2]; `detail` is 1 for bar.arrive
  call,     // Code::calls[detail], to the address in operands[0]
  back,     // from a call
  exit,
};

// Straight-line code that a warp executes without a pause.
struct Segment {
  const Op* whole = nullptr;    // for when every living lane is active: no write needs a mask
  const Op* partial = nullptr;  // the same, with what outlives the segment merged under the mask
  const Segment* next = nullptr;
  const Segment* taken = nullptr;
  u32 index = 0;
  u32 instruction_count = 0;
  ExitKind exit = ExitKind::exit;
  Width shared_width = Width::word;  // of a gate's operands[1]
  std::array<Slot, 3> operands{};
  u32 detail = 0;
  InstructionId first_instruction = 0;
  InstructionId exit_instruction = 0;
};

// Bytes of a stack frame.
struct Extent {
  u32 offset = 0, size = 0;
};

// Where arguments and results lie: in the caller's frame for a call, in its own for a routine.
struct Signature {
  std::vector<Extent> arguments, results;
};

struct Routine {
  const Segment* entry = nullptr;
  u32 frame_bytes = 0;
  Signature signature;
  std::vector<std::pair<Slot, Width>> registers;  // saved when it is entered again
};

struct Code {
  // In the order that diverged lanes run: the earliest first, so that they meet again as soon as they can.
  std::vector<Segment> segments;
  std::vector<Op> ops;
  std::vector<Slot> slots;
  const Op* launch_prologue = nullptr;  // computes what is the same for every thread
  const Op* block_prologue = nullptr;   // and for every thread of a block

  std::vector<Routine> routines;  // the kernel first
  std::unordered_map<Address, u32> routine_at;
  std::vector<Signature> calls;
  std::vector<std::vector<u32>> tables;
  std::vector<std::string> messages;
  std::vector<MatrixProduct> products;

  u32 warp_bytes = 0, common_bytes = 0, stack_bytes = 0;
  u32 dynamic_shared_start = shared_base;
  bool uses_reserved_shared = false;
  bool has_blind_sums = false;  // integer atomic additions whose old value is unused
  bool orders = false;          // has a fence or a release
  bool polls = false;           // reads memory in a way that can wait for another thread

  bool defers_sums() const { return has_blind_sums && !orders && !polls; }
};

}  // namespace warpgauge::emulator
