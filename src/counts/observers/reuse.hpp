#pragma once

#include <vector>

#include "counts/observers/request.hpp"

namespace warpgauge::counts {

// How long after its last use a block loads a line again. Time is counted in the lines that one warp has asked for:
// on a GPU a block's warps advance together, whatever order the emulator runs them in.
class ReuseTimes {
 public:
  void add_first_use() { ++first_uses_; }
  void add(std::uint32_t time, std::uint32_t sectors);
  void add(const ReuseTimes& other);

  // The `sectors` that are loaded again in the whole launch, by the distinct lines that come between.
  ReuseDistances distances(double sectors) const;

 private:
  struct Bucket {
    double lines = 0, total_time = 0, sectors = 0;
  };

  std::array<Bucket, 33> buckets_{};  // by the bit width of the time
  double first_uses_ = 0;
};

// The lines that one block has touched, up to a few megabytes of them; beyond that each is taken to be new.
class BlockLines {
 public:
  void clear();

  // Returns how many of the sectors the block had not yet loaded, or not yet stored.
  std::uint32_t load(std::uint32_t warp, const Touch& touch, ReuseTimes& times);
  std::uint32_t store(const Touch& touch);

 private:
  struct Seen {
    std::uint64_t key = 0;  // the line plus one
    std::uint32_t time = 0;
    std::uint8_t loaded = 0, stored = 0;
  };

  Seen& slot_of(std::uint64_t key);
  Seen& find(std::uint64_t line);

  std::vector<Seen> table_;
  std::size_t used_ = 0;
  Seen overflow_;
  std::array<std::uint32_t, warp_size> clocks_{};
};

}  // namespace warpgauge::counts
