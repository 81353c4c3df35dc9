#pragma once

#include <atomic>
#include <mutex>

#include "standin/device/device.hpp"

namespace warpgauge::standin {

// The device as the threads of one launch see it. No allocation changes while it lives.
class KernelView final : public emulator::DeviceMemory, public emulator::HostServices {
 public:
  explicit KernelView(Nanoseconds start) : start_(start) {}

  std::optional<emulator::Region> find(Address address) override { return region_of(device_.memory.holding(address)); }

  // This is asked about each fault. A card maps memory in large pages, so it lets a small overrun pass, and ends the
  // launch at a wild access.
  std::optional<emulator::Region> nearest(Address address) override {
    const Allocation* near = device_.memory.nearest(address);
    if (near == nullptr || distance(*near, address) > page_bytes) wild_access_ = cancel = true;
    return region_of(near);
  }

  void print(std::string_view text) override {
    const std::lock_guard lock(mutex_);
    device_.output += text;
    if (device_.output.size() > most_held_output) device_.flush_output();
  }

  Address allocate(std::uint64_t bytes) override {
    const std::lock_guard lock(mutex_);
    return device_.heap ? device_.heap->allocate(bytes) : 0;
  }

  void release(Address address) override {
    const std::lock_guard lock(mutex_);
    if (address != 0 && !(device_.heap && device_.heap->release(address))) bad_free_ = true;
  }

  std::uint64_t nanoseconds() override { return start_; }

  bool made_wild_access() const { return wild_access_; }
  bool made_bad_free() const { return bad_free_; }

  std::atomic<bool> cancel = false;  // ends the launch

 private:
  static std::optional<emulator::Region> region_of(const Allocation* allocation) {
    return allocation == nullptr ? std::nullopt : std::optional<emulator::Region>(*allocation);
  }

  static constexpr std::uint64_t page_bytes = 2 << 20;
  static constexpr std::size_t most_held_output = 1 << 20;

  Device& device_ = device();
  Nanoseconds start_;
  std::mutex mutex_;
  std::atomic<bool> wild_access_ = false;
  bool bad_free_ = false;
};

}  // namespace warpgauge::standin
