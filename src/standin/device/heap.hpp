#pragma once

#include <map>

#include "emulator/device.hpp"

namespace warpgauge::standin {

// What malloc and free in a kernel divide up: first fit, merging free neighbours.
class Heap {
 public:
  explicit Heap(const emulator::Region& region) : region_(region), free_{{region.address, region.size}} {}

  const emulator::Region& region() const { return region_; }

  emulator::Address allocate(std::uint64_t bytes) {
    if (bytes > region_.size) return 0;
    const std::uint64_t size = (std::max<std::uint64_t>(bytes, 1) + alignment - 1) / alignment * alignment;
    auto block = free_.begin();
    while (block != free_.end() && block->second < size) ++block;
    if (block == free_.end()) return 0;
    const auto [address, room] = *block;
    free_.erase(block);
    if (room > size) free_[address + size] = room - size;
    used_[address] = size;
    return address;
  }

  // Whether it was allocated.
  bool release(emulator::Address address) {
    auto node = used_.extract(address);
    if (node.empty()) return false;
    const auto block = free_.insert(std::move(node)).position;
    merge_with_next(block);
    if (block != free_.begin()) merge_with_next(std::prev(block));
    return true;
  }

 private:
  using Blocks = std::map<emulator::Address, std::uint64_t>;
  static constexpr std::uint64_t alignment = 16;

  void merge_with_next(Blocks::iterator block) {
    const auto next = std::next(block);
    if (next == free_.end() || block->first + block->second != next->first) return;
    block->second += next->second;
    free_.erase(next);
  }

  emulator::Region region_;
  Blocks free_, used_;
};

}  // namespace warpgauge::standin
