#include "counts/observers/races.hpp"

#include <algorithm>

namespace warpgauge::counts {
namespace {

constexpr std::size_t most_races = 8;

void report(const Race& race, std::vector<Race>& races) {
  const auto same = [&](const Race& known) { return known.reader == race.reader; };
  if (races.size() < most_races && std::ranges::none_of(races, same)) races.push_back(race);
}

}  // namespace

// Time goes on from block to block, so what earlier blocks did needs no clearing.
void RaceDetector::begin(const Dim3& block, std::uint32_t warps) {
  block_ = block;
  all_warps_ = emulator::all_lanes >> (warp_size - warps);
  on_barrier(all_warps_);
}

void RaceDetector::on_barrier(std::uint32_t warps) {
  ++now_;
  if ((warps & all_warps_) == all_warps_) {
    last_full_barrier_ = now_;
    return;
  }
  std::array<std::uint32_t, warp_size> known{};
  each_bit(warps, [&](std::uint32_t warp) {
    for (std::uint32_t other = 0; other < warp_size; ++other)
      known[other] = std::max(known[other], ordered_[warp][other]);
    known[warp] = now_;
  });
  each_bit(warps, [&](std::uint32_t warp) { ordered_[warp] = known; });
}

bool RaceDetector::conflict(const Use& earlier, const Use& use) const {
  return earlier.time >= last_full_barrier_ && earlier.warp != use.warp && (earlier.bytes & use.bytes) != 0 &&
         earlier.time >= ordered_[use.warp][earlier.warp];
}

inline void RaceDetector::use_word(std::size_t number, const Use& use, bool writes, std::vector<Race>& races) {
  if (number >= words_.size()) words_.resize(std::bit_ceil(number + 1));
  Word& word = words_[number];
  if (conflict(writes ? word.read : word.write, use)) {
    const Use& write = writes ? use : word.write;
    const Use& read = writes ? word.read : use;
    report({write.instruction, read.instruction, write.warp, read.warp, block_}, races);
  }
  Use& kept = writes ? word.write : word.read;
  if (kept.time == use.time && kept.warp == use.warp) {
    kept.bytes |= use.bytes;
  } else if (writes || kept.time < last_full_barrier_ || kept.warp == use.warp) {
    kept = use;
  }
}

void RaceDetector::on_access(const emulator::MemoryAccess& access, std::vector<Race>& races) {
  const bool writes = access.kind == emulator::AccessKind::store;
  const bool uniform = access.is_regular() && access.stride == 0;
  const std::uint32_t bytes = (1U << std::min(access.bytes, word_bytes)) - 1;
  each_bit(uniform ? 1 : access.lanes, [&](std::uint32_t lane) {
    const emulator::Address first = access.address(lane);
    const Use use{now_, access.instruction, static_cast<std::uint8_t>(access.warp),
                  static_cast<std::uint8_t>(bytes << first % word_bytes)};
    for (emulator::Address at = first; at < first + access.bytes; at += word_bytes) {
      use_word(at / word_bytes, use, writes, races);
    }
  });
}

}  // namespace warpgauge::counts
