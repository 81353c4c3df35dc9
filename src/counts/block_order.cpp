// Block j of the order is (j * step + (step - 1) / 2) mod n, for j = 0, -1, 1, -2 and so on. With a step that is odd
// and shares no factor with n this is a permutation, and j and -j - 1 mirror each other.

#include "counts/block_order.hpp"

#include <algorithm>
#include <numeric>

namespace warpgauge::counts {
namespace {

// The fractions whose multiples spread most evenly: the golden one on a line, and two of the plastic number in a plane.
constexpr double golden = 0.6180339887, plastic_x = 0.7548776662, plastic_y = 0.5698402910;

std::uint64_t part_of(std::uint64_t whole, double fraction) {
  return static_cast<std::uint64_t>(fraction * static_cast<double>(whole));
}

std::uint64_t coprime_from(std::uint64_t value, std::uint64_t stride, std::uint64_t modulus) {
  while (std::gcd(value, modulus) != 1) value += stride;
  return value;
}

std::uint64_t step_for(const Dim3& grid) {
  const std::uint64_t blocks = grid.volume(), rows = blocks / grid.x;
  if (rows == 1 || grid.x == 1) return coprime_from(part_of(blocks, golden), 1, blocks);
  const std::uint64_t along_x = coprime_from(part_of(grid.x, plastic_x), 1, grid.x);
  return coprime_from(part_of(rows, plastic_y) * grid.x + along_x, grid.x, blocks);
}

}  // namespace

BlockOrder::BlockOrder(const Dim3& grid) : blocks_(grid.volume()), remaining_(blocks_ > 2 ? blocks_ - 2 : 0) {
  if (remaining_ == 0) return;
  step_ = step_for(grid) % blocks_;
  position_ = (step_ % 2 == 1 ? step_ : step_ + blocks_) / 2;
}

std::vector<std::uint64_t> BlockOrder::take(std::uint64_t count) {
  std::vector<std::uint64_t> taken;
  while (taken.size() < count && remaining_ > 0) {
    const std::uint64_t block = mirrored_ ? blocks_ - 1 - position_ : position_;
    if (mirrored_) position_ = (position_ + step_) % blocks_;
    mirrored_ = !mirrored_;
    if (block == 0 || block == blocks_ - 1) continue;
    taken.push_back(block);
    --remaining_;
  }
  std::ranges::sort(taken);
  return taken;
}

}  // namespace warpgauge::counts
