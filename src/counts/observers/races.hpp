#pragma once

#include <vector>

#include "counts/observers/request.hpp"

namespace warpgauge::counts {

struct Race {
  emulator::InstructionId writer = 0, reader = 0;
  std::uint32_t writing_warp = 0, reading_warp = 0;
  Dim3 block;
};

// Finds bytes of a block's shared memory that one warp writes and another reads with no barrier between. Warps that
// only write the same place are left alone: that is how a flag is raised.
class RaceDetector {
 public:
  void begin(const Dim3& block, std::uint32_t warps);
  void on_barrier(std::uint32_t warps);
  void on_access(const emulator::MemoryAccess& access, std::vector<Race>& races);

 private:
  struct Use {
    std::uint32_t time = 0;  // in barriers
    emulator::InstructionId instruction = 0;
    std::uint8_t warp = 0, bytes = 0;  // one bit a byte
  };

  // The last write, and the first read that no barrier has yet put behind every warp.
  struct Word {
    Use write, read;
  };

  bool conflict(const Use& earlier, const Use& use) const;
  void use_word(std::size_t number, const Use& use, bool writes, std::vector<Race>& races);

  Dim3 block_;
  std::uint32_t all_warps_ = 0;
  std::uint32_t now_ = 0, last_full_barrier_ = 0;
  std::array<std::array<std::uint32_t, warp_size>, warp_size> ordered_{};  // [w][v]: v's uses before this precede w's
  std::vector<Word> words_;
};

}  // namespace warpgauge::counts
