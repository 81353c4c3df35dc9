#pragma once

#include <atomic>
#include <csignal>
#include <map>

#include "emulator/device.hpp"
#include "events/channel.hpp"

namespace warpgauge::sampler {

// A private view of the GPU's memory. Each allocation gets a mapping with no access; touching a piece of it faults,
// and the handler fetches that piece from the tracer. Writes stay here. One at a time, on one thread.
class RemoteMemory : public emulator::DeviceMemory {
 public:
  RemoteMemory(events::Channel& channel, std::chrono::steady_clock::time_point deadline);
  RemoteMemory(const RemoteMemory&) = delete;
  RemoteMemory& operator=(const RemoteMemory&) = delete;
  ~RemoteMemory() override;

  std::optional<emulator::Region> find(emulator::Address address) override;
  std::optional<emulator::Region> nearest(emulator::Address address) override;

  // Memory that the GPU does not have, or does not show. It starts as zeros.
  void add_local(emulator::Address address, std::uint64_t size);

  // Some piece could not be fetched, and read as zeros.
  bool incomplete() const { return incomplete_; }

  // Set once time is up. Pieces then read as zeros, so whatever is running must be cancelled.
  const std::atomic<bool>& overdue() const { return overdue_; }

 private:
  struct Mirror {
    emulator::Region region;
    std::byte* mapping;
    std::size_t mapping_size;
  };

  static void on_fault(int signal, siginfo_t* info, void* context);
  emulator::Region add(emulator::Address address, std::uint64_t size, int access);
  bool fetch(std::byte* touched);

  events::Channel& channel_;
  std::chrono::steady_clock::time_point last_fetch_;
  std::atomic<bool> overdue_ = false;
  std::map<emulator::Address, Mirror> mirrors_;
  std::map<std::uint64_t, emulator::Address> missing_;
  bool incomplete_ = false;
};

}  // namespace warpgauge::sampler
