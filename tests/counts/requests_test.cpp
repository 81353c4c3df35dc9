#include <map>
#include <random>
#include <set>

#include "counts/observers/request.hpp"
#include "support/support.hpp"

namespace warpgauge::counts {
namespace {

using emulator::Address;
using emulator::MemoryAccess;

// Random lanes, sizes and patterns, in all the forms that the emulator reports.
template <class Check>
void for_random_accesses(Check check) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  for (int trial = 0; trial < 3000; ++trial) {
    MemoryAccess access;
    access.bytes = 1U << random() % 5;
    access.lanes = (trial % 2 == 0 ? emulator::all_lanes >> random() % 32 : random()) | 1U << random() % 32;
    access.base = Address{random() % 1000} * access.bytes;
    access.stride = random() % 2 * access.bytes;
    std::array<Address, warp_size> addresses{};
    const Address range = 1U << random() % 14;
    for (Address& address : addresses) address = access.base + random() % range * access.bytes;
    std::array<std::uint32_t, warp_size> offsets{};
    for (std::uint32_t lane = 0; lane < warp_size; ++lane) offsets[lane] = addresses[lane] - access.base;
    access.span = std::ranges::max(offsets);
    if (trial % 3 == 1) access.addresses = addresses.data();
    if (trial % 3 == 2) access.offsets = offsets.data();
    check(access);
  }
}

std::set<Address> pieces_of(const MemoryAccess& access, Address piece_bytes) {
  std::set<Address> pieces;
  for (std::uint32_t lane = 0; lane < warp_size; ++lane) {
    for (Address byte = 0; byte < access.bytes && (access.lanes >> lane & 1) != 0; ++byte) {
      pieces.insert((access.address(lane) + byte) / piece_bytes);
    }
  }
  return pieces;
}

TEST(Requests, LinesAndSectorsAreThoseOfEveryByte) {
  for_random_accesses([](const MemoryAccess& access) {
    const Lines lines(access);
    std::set<Address> sectors;
    for (const Touch& touch : lines.touches()) {
      each_bit(touch.sectors(), [&](std::uint32_t sector) { sectors.insert(4 * touch.line + sector); });
    }
    ASSERT_EQ(sectors, pieces_of(access, 32));
    ASSERT_EQ(lines.touches().size(), pieces_of(access, 128).size());
  });
}

TEST(Requests, NarrowAccessesTakeAPassForEachWordOfTheBusiestBank) {
  for_random_accesses([](const MemoryAccess& access) {
    if (access.bytes > 4) return;
    std::map<Address, std::uint32_t> banks;
    std::uint32_t most = 0;
    for (const Address word : pieces_of(access, 4)) most = std::max(most, ++banks[word % 32]);
    ASSERT_EQ(bank_passes(access, access.bytes).taken, most);
  });
}

TEST(Requests, LocalMemoryHasALineForEachWord) {
  for_random_accesses([](const MemoryAccess& access) {
    ASSERT_EQ(Lines::in_local_memory(access).touches().size(), pieces_of(access, 4).size());
  });
}

TEST(Requests, CollisionsAreLanesLessAddresses) {
  for_random_accesses([](const MemoryAccess& access) {
    if (access.bytes < 4) return;
    ASSERT_EQ(Contenders(access, false).collisions(),
              std::popcount(access.lanes) - pieces_of(access, access.bytes).size());
  });
}

}  // namespace
}  // namespace warpgauge::counts
