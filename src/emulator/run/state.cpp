#include "emulator/run/state.hpp"

#include "base/error.hpp"

namespace warpgauge::emulator {

Buffer::Buffer(std::size_t bytes) : allocation_(std::calloc(bytes + slot_alignment, 1), &std::free) {
  if (!allocation_) throw Error("the emulator is out of memory: it needs another {} bytes", bytes);
  data_ =
      reinterpret_cast<std::byte*>(ptx::align_up(reinterpret_cast<std::uintptr_t>(allocation_.get()), slot_alignment));
}

bool SpinDetector::repeats(u64 digest) {
  constexpr u32 longest_cycle = 256, repetitions_needed = 3;
  if (digest == remembered_) {
    age_ = 0;
    return ++repetitions_ % repetitions_needed == 0;
  }
  if (++age_ >= patience_) {
    remembered_ = digest;
    age_ = repetitions_ = 0;
    patience_ = patience_ == longest_cycle ? 1 : 2 * patience_;
  }
  return false;
}

Fault Context::fault(FaultKind kind, InstructionId instruction, u32 lane, std::string detail) const {
  const u32 thread = warp->index * warp_size + lane;
  const auto& [x, y, z] = launch.thread_indices;
  return {.kind = kind,
          .instruction = instruction,
          .block = block->info.index,
          .thread = {x[thread], y[thread], z[thread]},
          .detail = std::move(detail)};
}

}  // namespace warpgauge::emulator
