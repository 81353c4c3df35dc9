#include <random>

#include "emulator/machine.hpp"

namespace warpgauge::emulator {
namespace {

using testing::Each;
using testing::ElementsAre;
using Word = std::uint32_t;

struct SeenAccess {
  ptx::Space space;
  AccessKind kind;
  LaneMask lanes;
  bool is_regular;
  std::vector<Address> addresses;  // of the active lanes
};

class Recorder : public Observer {
 public:
  bool watches(const BlockInfo& block) override { return block.number % watched_every == 0; }
  void on_access(const BlockInfo& /*block*/, const MemoryAccess& access) override {
    SeenAccess& seen = accesses.emplace_back(SeenAccess{access.space, access.kind, access.lanes, access.is_regular()});
    for (Word lane = 0; lane < warp_size; ++lane) {
      if ((access.lanes >> lane & 1) != 0) seen.addresses.push_back(access.address(lane));
    }
  }
  void on_watched(std::span<const Executions> executions) override { watched_warps = executions[0].warps; }
  void on_finish(std::span<const Executions> executions) override { all_warps = executions[0].warps; }

  std::uint64_t watched_every = 1, watched_warps = 0, all_warps = 0;
  std::vector<SeenAccess> accesses;
};

class Memory : public testing::Test, protected Machine {
 protected:
  Memory() {
    options.threads = 1;
    options.make_observer = [this] { return &recorder; };
  }
  Recorder recorder;
};

// Indices with every pattern that has a path of its own, and some with none.
std::vector<int> random_indices(std::mt19937& random) {
  const int start = static_cast<int>(random() % 200) - 300, row = 1 << random() % 6,
            pitch = static_cast<int>(random() % 3) * 16;
  const int step = std::array{0, 1, 1, 2, -1}[random() % 5];
  std::vector<int> indices(warp_size);
  for (int lane = 0; lane < 32; ++lane) indices[lane] = start + lane / row * pitch + lane % row * step;
  if (random() % 3 == 0) indices[random() % warp_size] = static_cast<int>(random() % 400);
  return indices;
}

// Each active lane copies one element from its index in one array to the same index in another.
class Copies : public Memory {
 protected:
  static constexpr int middle = 1024;

  void check(std::string_view address, Word bytes, const std::vector<int>& indices, LaneMask lanes,
             VectorTarget target) {
    const std::string form = bytes == 16 ? "v4.b32" : fmt::format("b{}", 8 * bytes);
    const std::string value = bytes == 16 ? "{%r4, %r5, %r6, %r7}" : "%rd7";
    load({kernel_with(fmt::format(R"(ld.global.s32 %r2, [%mine]; mov.u32 %r3, %lanemask_eq; and.b32 %r3, %r3, {0};
        setp.eq.u32 %p1, %r3, 0; @%p1 bra END;
        {1} ld.global.{2} {3}, [%rd2+{4}]; st.global.{2} [%rd2+{5}], {3}; END: bar.sync 0;)",
                                  lanes, fmt::format(fmt::runtime(address), bytes), form, value, middle * bytes,
                                  3 * middle * bytes))},
         target);
    std::vector<std::uint8_t> expected(4 * middle * bytes);
    for (std::size_t i = 0; i < expected.size() / 2; ++i) expected[i] = i * 7 % 251 + 1;
    const Address array = upload(expected);
    recorder.accesses.clear();
    run("test", {{1}, {32}}, {array, upload(indices)});

    std::vector<Address> read;
    for (Word lane = 0; lane < warp_size; ++lane) {
      if ((lanes >> lane & 1) == 0) continue;
      const std::size_t from = (middle + indices[lane]) * bytes;
      std::copy_n(&expected[from], bytes, &expected[from + expected.size() / 2]);
      read.push_back(array + from);
    }
    ASSERT_EQ(download<std::uint8_t>(array), expected);
    ASSERT_EQ(recorder.accesses.at(1).lanes, lanes);
    ASSERT_EQ(recorder.accesses.at(1).addresses, read);
  }
};

TEST_F(Copies, EveryPatternMovesWhatEachLaneAddresses) {
  constexpr std::array addresses = {
      "mul.wide.s32 %rd1, %r2, {}; add.s64 %rd2, %in, %rd1;",
      "cvt.s64.s32 %rd1, %r2; mul.lo.s64 %rd1, %rd1, {}; add.s64 %rd2, %rd1, %in;",
      "add.s32 %r8, %r2, 1024; mad.wide.u32 %rd1, %r8, {0}, %in; add.s64 %rd2, %rd1, -1024*{0};",
      "mad.wide.s32 %rd1, %r2, {}, %in; or.b64 %rd2, %rd1, %rd1;"};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  for (int trial = 0; trial < 1500 && !HasFailure(); ++trial) {
    const auto lanes = std::array<LaneMask, 6>{all_lanes,  all_lanes,  0xFFFF,
                                               0xFF00FF00, 0x7FFFFFFC, LaneMask(random()) | 4}[random() % 6];
    const char* address = addresses[random() % addresses.size()];
    const Word bytes = 1 << random() % 5;
    SCOPED_TRACE(trial);
    check(address, bytes, random_indices(random), lanes, supported_targets()[trial % supported_targets().size()]);
  }
}

TEST_F(Memory, AnAddressKeepsTheIndexThatItWasMadeFrom) {
  run_body(R"(mov.u32 %r2, 1; add.u32 %r2, %r2, %id; mul.wide.u32 %rd1, %r2, 4; add.u64 %rd2, %in, %rd1;
              mov.u32 %r2, 0; ld.global.u32 %r3, [%rd2]; mov.u32 %r4, 0;
    LOOP:     add.u32 %r5, %r4, %id; setp.ne.u32 %p1, %r4, 0; @%p1 bra SKIP;
              mad.wide.u32 %rd3, %r5, 4, %in;
    SKIP:     add.u32 %r4, %r4, 1; setp.lt.u32 %p2, %r4, 3; @%p2 bra LOOP;
              ld.global.u32 %r6, [%rd3]; add.u32 %r3, %r3, %r6; st.global.u32 [%mine], %r3;)",
           {{1}, {2}}, {1, 10, 100, 1000});
  EXPECT_THAT(output(), ElementsAre(11, 110));
}

TEST_F(Memory, ASharedAddressWrapsRoundAt32Bits) {
  run_body(
      R"(.shared .b32 row[32]; shl.b32 %r2, %id, 2; mov.u32 %r3, row; add.u32 %r4, %r3, %r2; st.shared.u32 [%r4], %id;
              bar.warp.sync -1; not.b32 %r5, %id; and.b32 %r5, %r5, 0x7FFFFFFF; shl.b32 %r6, %r5, 2; add.u32 %r7, %r6, %r3;
              ld.shared.u32 %r8, [%r7+128]; st.global.u32 [%mine], %r8;)",
      {{1}, {32}});
  EXPECT_EQ(output(), tabulate(32, [](Word i) { return 31 - i; }));
}

TEST_F(Memory, OneGenericLoadCanReachThreeSpaces) {
  run_body(R"(.shared .b32 near; .local .b32 own; st.shared.u32 [near], 2; st.local.u32 [own], %id;
              cvta.shared.u64 %rd1, near; cvta.local.u64 %rd2, own; setp.eq.u32 %p1, %id, 0; setp.eq.u32 %p2, %id, 1;
              selp.b64 %rd2, %rd1, %rd2, %p2; selp.b64 %rd2, %in, %rd2, %p1; ld.u32 %r2, [%rd2]; st.u32 [%mine], %r2;)",
           {{1}, {4}}, {9});
  EXPECT_THAT(output(), ElementsAre(9, 2, 2, 3));
  ASSERT_EQ(recorder.accesses.size(), 6);
  EXPECT_EQ(recorder.accesses[3].space, ptx::Space::shared);
  EXPECT_THAT(recorder.accesses[3].addresses, ElementsAre(shared_base));
  EXPECT_EQ(recorder.accesses[4].lanes, 0b1100);
  EXPECT_TRUE(recorder.accesses[5].is_regular);
}

TEST_F(Memory, DynamicSharedMemoryFollowsTheStatic) {
  const LaunchResult result = run_body(R"(.shared .b8 fixed[5]; st.shared.u8 [fixed+4], 1; st.shared.u32 [more], 7;
      st.shared.u32 [more+8], 0; ld.shared.u8 %r2, [fixed+4]; ld.shared.u32 %r3, [more]; add.u32 %r2, %r2, %r3; st.u32 [%mine], %r2;)",
                                       {{1}, {1}, 8}, {0}, ".extern .shared .align 16 .b8 more[];");
  EXPECT_THAT(output(), ElementsAre(8));
  EXPECT_EQ(program().kernel("test").static_shared_bytes, 5);
  ASSERT_EQ(result.out_of_bounds.size(), 1);
  EXPECT_EQ(result.out_of_bounds[0].address, shared_base + 24);
}

TEST_F(Memory, AtomicsAreAtomicBetweenWorkers) {
  options = {.threads = 4};
  run_body(
      "and.b32 %r2, %id, 1; mad.wide.u32 %rd1, %r2, 4, %out; red.global.add.u32 [%rd1], 1; red.add.f32 [%out+8], 1.0;",
      {{8000}, {64}});
  const std::vector<Word> sums = output();
  EXPECT_EQ(sums[0], 256'000);
  EXPECT_EQ(sums[1], 256'000);
  EXPECT_EQ(std::bit_cast<float>(sums[2]), 512'000);
}

TEST_F(Memory, AThreadSeesItsOwnAdditions) {
  run_body(R"(red.global.add.u32 [%mine], 2;  ld.global.u32 %r2, [%mine];
              red.global.add.u32 [%mine], %r2; red.global.max.u32 [%mine], 3; red.global.add.u32 [%mine], 1;)",
           {{3}, {32}}, {0, 0});
  EXPECT_THAT(output(), Each(5));
}

TEST_F(Memory, WorkersFillOneHistogram) {
  options = {.threads = 4};
  load({kernel_with(R"(rem.u32 %r2, %id, 1500; mad.wide.u32 %rd1, %r2, 4, %in; atom.global.add.u32 %r3, [%rd1], 1;
                       red.add.u64 [%out], 0xFFFFFFFF;)")});
  const Address bins = allocate(1500 * sizeof(Word)), total = allocate(sizeof(std::uint64_t));
  run("test", {{6000}, {100}}, {bins, total});
  EXPECT_THAT(download<Word>(bins), Each(400));
  EXPECT_THAT(download<std::uint64_t>(total), ElementsAre(600'000ULL * 0xFFFFFFFF));
}

TEST_F(Memory, AnUnwatchedBlockRunsAndIsCounted) {
  recorder.watched_every = 4;
  run_body("st.global.u32 [%mine], 1;", {{8}, {32}});
  EXPECT_THAT(output(), Each(1));
  EXPECT_EQ(recorder.accesses.size(), 2);
  EXPECT_EQ(recorder.watched_warps, 2);
  EXPECT_EQ(recorder.all_warps, 8);
}

TEST_F(Memory, OnlyTheChosenBlocksRun) {
  options.blocks = {{3, 1}};
  EXPECT_EQ(run_body("st.global.u32 [%mine], 1;", {{4}, {1}}).blocks_completed, 2);
  EXPECT_THAT(output(), ElementsAre(0, 1, 0, 1));
}

TEST_F(Memory, ModulesAreLinkedByLinkage) {
  const std::string header(ptx_header);
  load(
      {kernel_with(
           R"(.param .b32 y; call (y), other; ld.param.b32 %r2, [y]; ld.const.u32 %r3, [own]; ld.global.u64 %rd1, [pointer];
                       ld.u32 %r4, [%rd1]; st.global.v4.u32 [%out], {%r2, %r3, %r4, 0};)",
           ".extern .func (.param .b32 y) other(); .const .u32 own = 1; .extern .global .u64 pointer; .weak .global "
           ".u32 pair[2];"),
       header +
           R"(.const .u32 own = 2; .visible .global .u32 pair[2] = {3, 4}; .visible .global .u64 pointer = generic(pair)+4;
                    .visible .func (.param .b32 y) other() { .reg .b32 %r; ld.const.u32 %r, [own]; st.param.b32 [y], %r; })"});
  const Address out = allocate(16);
  run("test", {{1}, {1}}, {0, out});
  EXPECT_THAT(download<Word>(out), ElementsAre(2, 1, 4, 0));
  EXPECT_EQ(program().variables().size(), 4);
}

}  // namespace
}  // namespace warpgauge::emulator
