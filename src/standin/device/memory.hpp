#pragma once

// The card's memory. Device addresses are mapped nowhere in the process, so the host cannot use them by mistake; the
// bytes behind them are committed when first touched. Pinned and managed memory have one address on both sides.

#include <driver_types.h>

#include <map>

#include "emulator/device.hpp"
#include "record/host.hpp"

namespace warpgauge::standin {

using emulator::Address;

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }
inline void* pointer_to(Address address) { return reinterpret_cast<void*>(address); }

enum class Owner : std::uint8_t {
  program,
  registration,  // the program's own memory, after cudaHostRegister
  module,        // a variable, or the heap
  graph,         // takes up room only between the graph's allocation and its release
};

struct Allocation : emulator::Region {
  MemoryKind kind = MemoryKind::device;
  Owner owner = Owner::program;
  bool charged = false;  // counts against the card's capacity
  unsigned flags = 0;
  cudaMemPool_t pool = nullptr;
};

struct PoolUse {
  std::uint64_t now = 0, peak = 0;
};
inline const auto graph_pool = reinterpret_cast<cudaMemPool_t>(1);

class Memory {
 public:
  explicit Memory(std::uint64_t card_bytes);

  // Refuses what the card has no room for.
  Allocation& allocate(MemoryKind kind, std::uint64_t size, Owner owner = Owner::program, cudaMemPool_t pool = nullptr);
  Allocation& adopt(void* pointer, std::uint64_t size);
  void release(Allocation& allocation);
  void release_all_but_modules();
  void charge(Allocation& allocation);

  Allocation* holding(Address address);
  Allocation* starting_at(const void* pointer);
  const Allocation* nearest(Address address) const;

  // Where these bytes lie in this process, or null unless one allocation holds them all.
  std::byte* locate(Address address, std::uint64_t bytes);

  std::uint64_t free_bytes() const { return capacity_ - charged_; }
  PoolUse& pool_use(cudaMemPool_t pool) { return pools_[pool]; }

 private:
  Address free_address(std::uint64_t size);

  std::map<Address, Allocation> allocations_;
  std::map<cudaMemPool_t, PoolUse> pools_;
  std::uint64_t capacity_, charged_ = 0;
  Address next_;
};

// Whether the address is in the range that device allocations come from, allocated or not.
bool is_device_address(Address address);

std::uint64_t distance(const emulator::Region& region, Address address);

// Like memset to 0 within a device allocation, but gives whole pages back.
void clear_lazily(std::byte* first, std::uint64_t bytes);

}  // namespace warpgauge::standin
