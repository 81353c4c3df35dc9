#include "standin/device/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <utility>

#include "base/error.hpp"
#include "ptx/module.hpp"
#include "standin/device/device.hpp"

namespace warpgauge::standin {
namespace {

using ptx::align_up;

// Linux puts nothing here: programs and their heaps lie above or far below.
constexpr Address first_device_address = 0x2000'0000'0000, end_of_device_addresses = 0x4000'0000'0000;
constexpr std::uint64_t granule = 512;
constexpr std::uint64_t least_gap = 1 << 20;        // so that an overrun lands in no other allocation
constexpr std::uint64_t least_mapped = 64 << 10;    // smaller ones share pages, since mappings are limited in number
constexpr std::uint64_t least_returned = 16 << 20;  // below this, clearing costs less than faulting pages in again
constexpr std::uint64_t context_share = 128;        // the context takes about this part of the card

// Huge pages are much faster to fault in, but waste memory where only scattered bytes are touched.
constexpr std::uint64_t most_in_huge_pages = 512 << 20;

std::uint64_t page_bytes() { return sysconf(_SC_PAGESIZE); }

// Each has a granule to spare, so that two that the program sees at their host addresses never touch.
std::byte* commit_lazily(std::uint64_t size) {
  if (size < least_mapped) {
    void* block = std::aligned_alloc(granule, align_up(size, granule) + granule);
    return static_cast<std::byte*>(block == nullptr ? nullptr : std::memset(block, 0, size));
  }
  void* block =
      mmap(nullptr, size + granule, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (block == MAP_FAILED) return nullptr;
  if (size <= most_in_huge_pages && !device().sampling) madvise(block, size, MADV_HUGEPAGE);
  return static_cast<std::byte*>(block);
}

void give_back(std::byte* host, std::uint64_t size) {
  if (size < least_mapped) {
    std::free(host);
  } else {
    munmap(host, size + granule);
  }
}

}  // namespace

Memory::Memory(std::uint64_t card_bytes)
    : capacity_(card_bytes - card_bytes / context_share), next_(first_device_address + least_gap) {}

Allocation& Memory::allocate(MemoryKind kind, std::uint64_t size, Owner owner, cudaMemPool_t pool) {
  const bool on_device = kind == MemoryKind::device, charged = on_device && owner == Owner::program;
  const std::uint64_t host_bytes = sysconf(_SC_PHYS_PAGES) * page_bytes();
  const std::uint64_t room = charged ? free_bytes() : on_device ? capacity_ : capacity_ + host_bytes;
  current_call().failure.requested_bytes = size;
  require(size <= room, cudaErrorMemoryAllocation);
  std::byte* host = commit_lazily(size);
  if (host == nullptr) {
    throw Error("This machine cannot map the {} that the program allocates. Check `ulimit -v`, or use less.",
                format_bytes(static_cast<double>(size)));
  }
  current_call().failure.requested_bytes = 0;
  const Address address = on_device ? free_address(size) : address_of(host);
  Allocation& allocation = allocations_[address] = {{address, size, host}, kind, owner};
  allocation.pool = pool;
  if (charged) charge(allocation);
  return allocation;
}

// Addresses are used in turn, so that a freed one stays invalid for as long as possible.
Address Memory::free_address(std::uint64_t size) {
  const std::uint64_t span = align_up(size + std::max(size, least_gap), granule);
  while (true) {
    if (next_ + span > end_of_device_addresses) next_ = first_device_address + least_gap;
    const auto after = allocations_.lower_bound(next_ + span);
    const Allocation* before = after == allocations_.begin() ? nullptr : &std::prev(after)->second;
    if (before == nullptr || before->address + before->size <= next_) return std::exchange(next_, next_ + span);
    next_ = align_up(before->address + before->size + least_gap, granule);
  }
}

Allocation& Memory::adopt(void* pointer, std::uint64_t size) {
  const Address address = address_of(pointer);
  const auto after = allocations_.lower_bound(address);
  const bool overlaps = holding(address) != nullptr || (after != allocations_.end() && after->first - address < size);
  require(!overlaps, cudaErrorHostMemoryAlreadyRegistered);
  return allocations_[address] = {
             {address, size, static_cast<std::byte*>(pointer)}, MemoryKind::pinned, Owner::registration};
}

void Memory::charge(Allocation& allocation) {
  if (allocation.charged) return;
  const std::uint64_t bytes = align_up(allocation.size, granule);
  require(bytes <= free_bytes(), cudaErrorMemoryAllocation);
  charged_ += bytes;
  allocation.charged = true;
  PoolUse& use = pools_[allocation.pool];
  use.now += allocation.size;
  use.peak = std::max(use.peak, use.now);
}

void Memory::release(Allocation& allocation) {
  if (std::exchange(allocation.charged, false)) {
    charged_ -= align_up(allocation.size, granule);
    pools_[allocation.pool].now -= allocation.size;
  }
  if (allocation.owner == Owner::graph) return clear_lazily(allocation.host, allocation.size);
  if (allocation.owner != Owner::registration) give_back(allocation.host, allocation.size);
  allocations_.erase(Address{allocation.address});
}

void Memory::release_all_but_modules() {
  for (auto next = allocations_.begin(); next != allocations_.end();) {
    Allocation& allocation = (next++)->second;
    if (allocation.owner != Owner::module) release(allocation);
  }
}

Allocation* Memory::holding(Address address) {
  const auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin()) return nullptr;
  Allocation& before = std::prev(after)->second;
  return before.holds(address, 1) ? &before : nullptr;
}

Allocation* Memory::starting_at(const void* pointer) {
  const auto found = allocations_.find(address_of(pointer));
  return found == allocations_.end() ? nullptr : &found->second;
}

const Allocation* Memory::nearest(Address address) const {
  const auto after = allocations_.upper_bound(address);
  const Allocation* above = after == allocations_.end() ? nullptr : &after->second;
  const Allocation* below = after == allocations_.begin() ? nullptr : &std::prev(after)->second;
  if (above == nullptr || below == nullptr) return above == nullptr ? below : above;
  return distance(*below, address) <= distance(*above, address) ? below : above;
}

std::byte* Memory::locate(Address address, std::uint64_t bytes) {
  const Allocation* allocation = holding(address);
  if (allocation == nullptr || !allocation->holds(address, bytes)) return nullptr;
  return allocation->host + (address - allocation->address);
}

bool is_device_address(Address address) { return address >= first_device_address && address < end_of_device_addresses; }

std::uint64_t distance(const emulator::Region& region, Address address) {
  if (address < region.address) return region.address - address;
  return address - std::min(address, region.address + region.size);
}

void clear_lazily(std::byte* first, std::uint64_t bytes) {
  const std::uint64_t head = align_up(address_of(first), page_bytes()) - address_of(first);
  const std::uint64_t pages = bytes < least_returned ? 0 : (bytes - head) / page_bytes() * page_bytes();
  if (pages == 0 || madvise(first + head, pages, MADV_DONTNEED) != 0) {
    std::memset(first, 0, bytes);
    return;
  }
  std::memset(first, 0, head);
  std::memset(first + head + pages, 0, bytes - head - pages);
}

}  // namespace warpgauge::standin
