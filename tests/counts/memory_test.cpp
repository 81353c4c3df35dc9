#include "counts/rig/rig.hpp"

namespace warpgauge::test {
namespace {

TEST(GlobalMemory, AdjacentFloatsTakeFourSectors) {
  const Trial trial{"copy"};
  const Counts counts = trial.counts();
  EXPECT_EQ(counts.load_requests, trial.warps());
  EXPECT_EQ(counts.load_sectors, 4 * trial.warps());
  EXPECT_EQ(counts.store_sectors, 4 * trial.warps());
  EXPECT_EQ(counts.partial_store_sectors, 0);
  EXPECT_EQ(counts.dram_read_bytes, 4096);
  EXPECT_EQ(counts.dram_write_bytes, 4096);
}

TEST(GlobalMemory, SectorsFollowTheStride) {
  for (const auto& [stride, sectors] : {std::pair{0, 1}, {2, 8}, {8, 32}, {33, 32}}) {
    const Trial trial{.kernel = "read_strided", .n = stride};
    const Counts counts = trial.counts();
    EXPECT_EQ(counts.load_sectors, sectors * trial.warps()) << stride;
    EXPECT_EQ(counts.needed_load_sectors, std::min(sectors, 4) * trial.warps()) << stride;
  }
  EXPECT_EQ((Trial{.kernel = "write_strided", .n = 2}.counts().partial_store_sectors), 8 * 32);
}

TEST(GlobalMemory, SectorsFollowTheSizeAndAlignment) {
  EXPECT_EQ(Trial{"copy_vectors"}.counts().load_sectors, 16 * 32);
  EXPECT_EQ(Trial{"copy_bytes"}.counts().store_sectors, 32);
  const Counts shifted = Trial{.kernel = "read_shifted", .n = 1}.counts();
  EXPECT_EQ(shifted.load_sectors, 5 * 32);
  EXPECT_EQ(shifted.dram_read_bytes, 4096 + 32);
}

TEST(GlobalMemory, DramBytesCountSharedDataOnce) {
  const KernelProfile profile = Trial{"stencil", {{4, 10}, {256}}, 1024}.profile();
  EXPECT_EQ(profile.counts.dram_read_bytes, 12 * 4096);
  EXPECT_EQ(profile.arrays.at(0).block_bytes, 30 * 4096);
  EXPECT_NEAR(profile.arrays.at(0).reach_bytes, 2 * 4096, 256);
  EXPECT_EQ(Trial{"add_in_place"}.profile().footprint_bytes, 4096);
}

TEST(GlobalMemory, ALargeGridIsWatchedInPartAndScaledExactly) {
  const Trial trial{"read_strided", {{2001}, {96}}, 2};
  const KernelProfile profile = trial.profile();
  EXPECT_LT(profile.sampled_fraction, 0.1);
  EXPECT_EQ(profile.counts.load_sectors, 8 * trial.warps());
  EXPECT_EQ(profile.counts.dram_read_bytes, 256 * trial.warps());
}

TEST(GlobalMemory, ReuseDistanceIsTheLinesBetween) {
  for (const int lines : {4, 32}) {
    const Trial trial{.kernel = "read_twice", .n = lines};
    const ReuseDistances reuse = trial.profile().reuse;
    EXPECT_EQ(reuse.at(std::countr_zero(static_cast<unsigned>(lines))), 4 * lines * trial.warps()) << lines;
  }
  EXPECT_EQ(Trial{"copy"}.profile().reuse, ReuseDistances{});
}

TEST(SharedMemory, ConflictsFollowTheStride) {
  for (const auto& [stride, passes] : {std::pair{0, 1}, {1, 1}, {2, 2}, {32, 32}, {33, 1}}) {
    const Trial trial{.kernel = "shared_floats", .n = stride};
    EXPECT_EQ(trial.counts().bank_conflicts, 32 * (passes - 1) * trial.warps()) << stride;
  }
}

TEST(SharedMemory, DoublesGoByHalfWarps) {
  EXPECT_EQ((Trial{.kernel = "shared_doubles", .n = 1}.counts().bank_conflicts), 0);
  EXPECT_EQ((Trial{.kernel = "shared_doubles", .n = 16}.counts().bank_conflicts), 32 * 30 * 32);
}

TEST(SharedMemory, AlignedNeighboursAreOneLoad) {
  const Trial trial{"shared_row"};
  EXPECT_EQ(trial.counts().shared_requests, 2 * trial.warps());
}

TEST(LocalMemory, LanesWithDifferentIndicesTouchDifferentLines) {
  const Counts together = Trial{.kernel = "indexed_array", .n = 0}.counts();
  const Counts apart = Trial{.kernel = "indexed_array", .n = 1}.counts();
  EXPECT_EQ(together.local_bytes, apart.local_bytes);
  EXPECT_EQ(together.local_load_sectors, 17 * 4 * 32);
  EXPECT_EQ(apart.local_load_sectors, (16 * 32 + 4) * 32);
  EXPECT_EQ(apart.load_sectors, 0);
}

TEST(Atomics, CollisionsAndTheHotSpot) {
  const KernelProfile profile = Trial{.kernel = "add_floats", .n = 4}.profile();
  EXPECT_EQ(profile.counts.atomic_requests, 32);
  EXPECT_EQ(profile.counts.atomic_collisions, 28 * 32);
  EXPECT_EQ(profile.counts.store_sectors, 0);
  EXPECT_EQ(profile.atomic_hot_spot.float_passes, 8 * 32);
  EXPECT_THAT(text_at(profile.atomic_hot_spot.location), HasSubstr("add_floats"));
}

TEST(Atomics, AWarpCountsOnOneAddressAtOnce) { EXPECT_EQ(Trial{"count_threads"}.profile().atomic_hot_spot.passes, 32); }

}  // namespace
}  // namespace warpgauge::test
