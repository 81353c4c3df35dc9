#pragma once

#include <cstdint>
#include <vector>

#include "base/dim3.hpp"

namespace warpgauge::counts {

// A grid's blocks other than the first and the last, each once, in an order whose every beginning is a fair sample:
// spread evenly along x and along the rows, through every phase of a period that divides the grid, and in pairs that
// mirror each other about its middle.
class BlockOrder {
 public:
  explicit BlockOrder(const Dim3& grid);

  std::uint64_t remaining() const { return remaining_; }

  // The next ones, sorted.
  std::vector<std::uint64_t> take(std::uint64_t count);

 private:
  std::uint64_t blocks_, remaining_;
  std::uint64_t step_ = 1, position_ = 0;
  bool mirrored_ = false;
};

}  // namespace warpgauge::counts
