#include "sampler/remote_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.hpp"

namespace warpgauge::sampler {
namespace {

using emulator::Address;
using emulator::Region;
using Kind = events::Question::Kind;

// One page: sampled blocks lie far apart, and each touches little.
const std::uint64_t piece_bytes = sysconf(_SC_PAGESIZE);

// After the deadline, the emulator is given this long to notice it.
constexpr std::chrono::milliseconds grace{10};

// Allocations start at multiples of this, so past a miss the rest of such a stretch is missing too.
constexpr std::uint64_t allocation_alignment = 256;

RemoteMemory* current = nullptr;

}  // namespace

RemoteMemory::RemoteMemory(events::Channel& channel, std::chrono::steady_clock::time_point deadline)
    : channel_(channel), last_fetch_(deadline + grace) {
  current = this;
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, nullptr);
}

RemoteMemory::~RemoteMemory() {
  signal(SIGSEGV, SIG_DFL);
  current = nullptr;
  for (const auto& [address, mirror] : mirrors_) munmap(mirror.mapping, mirror.mapping_size);
}

Region RemoteMemory::add(Address address, std::uint64_t size, int access) {
  const std::uint64_t lead = address % piece_bytes,
                      mapping_size = (lead + size) / piece_bytes * piece_bytes + piece_bytes;
  void* memory = mmap(nullptr, mapping_size, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw Error("an allocation of {} bytes is too large to mirror", size);
  auto* mapping = static_cast<std::byte*>(memory);
  return (mirrors_[address] = {{address, size, mapping + lead}, mapping, mapping_size}).region;
}

void RemoteMemory::add_local(Address address, std::uint64_t size) { add(address, size, PROT_READ | PROT_WRITE); }

std::optional<Region> RemoteMemory::find(Address address) {
  if (auto after = mirrors_.upper_bound(address); after != mirrors_.begin()) {
    if (const Region& region = (--after)->second.region; region.holds(address, 1)) return region;
  }
  const auto miss = missing_.find(address / allocation_alignment);
  if (miss != missing_.end() && address >= miss->second) return std::nullopt;
  events::Answer answer{};
  if (!channel_.send(events::Question{Kind::allocation, 0, address}) || !channel_.receive_into(answer, nullptr, 0)) {
    throw Error("the program is gone");
  }
  if (answer.found && address - answer.address < answer.size) return add(answer.address, answer.size, PROT_NONE);
  missing_[address / allocation_alignment] = address;
  return std::nullopt;
}

std::optional<Region> RemoteMemory::nearest(Address address) {
  const auto distance = [&](const auto& entry) {
    const Region& region = entry.second.region;
    return address < region.address ? region.address - address
                                    : address - std::min(address, region.address + region.size);
  };
  const auto closest = std::ranges::min_element(mirrors_, {}, distance);
  return closest != mirrors_.end() ? std::optional(closest->second.region) : std::nullopt;
}

// Runs in the signal handler, so it must not allocate.
bool RemoteMemory::fetch(std::byte* touched) {
  for (const auto& [address, mirror] : mirrors_) {
    const auto offset = static_cast<std::uint64_t>(touched - mirror.mapping);
    if (offset >= mirror.mapping_size) continue;
    std::byte* piece = mirror.mapping + offset / piece_bytes * piece_bytes;
    if (mprotect(piece, piece_bytes, PROT_READ | PROT_WRITE) != 0) return false;
    const Region& region = mirror.region;
    std::byte* first = std::max(piece, region.host);
    const std::byte* end = std::min(piece + piece_bytes, region.host + region.size);
    if (std::chrono::steady_clock::now() > last_fetch_) overdue_ = true;
    if (first >= end || overdue_) return true;
    const events::Question question{Kind::memory, 0, address + (first - region.host),
                                    static_cast<std::uint64_t>(end - first)};
    events::Answer answer{};
    if (!channel_.send(question) || !channel_.receive_into(answer, first, question.size)) _exit(0);
    incomplete_ |= !answer.found;
    return true;
  }
  return false;
}

void RemoteMemory::on_fault(int /*signal*/, siginfo_t* info, void* /*context*/) {
  if (!current->fetch(static_cast<std::byte*>(info->si_addr))) signal(SIGSEGV, SIG_DFL);
}

}  // namespace warpgauge::sampler
