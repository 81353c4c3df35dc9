#include "emulator/machine.hpp"

namespace warpgauge::emulator {
namespace {

using testing::Each;
using Word = std::uint32_t;

class ExecutionCounter : public Observer {
 public:
  void on_finish(std::span<const Executions> totals) override { executions.assign(totals.begin(), totals.end()); }
  std::vector<Executions> executions;
};

class Control : public testing::Test, protected Machine {
 protected:
  Control() {
    options.threads = 1;
    options.make_observer = [this] { return &counter_; };
  }

  // Of the only instruction with this name.
  std::pair<std::uint64_t, std::uint64_t> warps_and_lanes(std::string_view name) const {
    const std::vector<InstructionSite>& sites = program().kernel("test").instructions;
    const auto found =
        std::ranges::find_if(sites, [&](const InstructionSite& site) { return site.instruction->name == name; });
    const Executions& executions = counter_.executions.at(found - sites.begin());
    return {executions.warps, executions.lanes};
  }

 private:
  ExecutionCounter counter_;
};

using Counted = std::pair<std::uint64_t, std::uint64_t>;

TEST_F(Control, LanesMeetAgainWhereverTheBranchesAreWritten) {
  run_body(R"(and.b32 %r2, %id, 3; setp.eq.u32 %p1, %r2, 0; mov.u32 %r3, 5; @%p1 bra RARE;
              xor.b32 %r3, %r3, %id;
    JOIN:     st.global.u32 [%mine], %r3; ret;
    RARE:     not.b32 %r3, %id; bra JOIN;)",
           {{1}, {32}});
  EXPECT_EQ(output(), tabulate(32, [](Word i) { return i % 4 == 0 ? ~i : 5 ^ i; }));
  EXPECT_EQ(warps_and_lanes("not.b32"), Counted(1, 8));
  EXPECT_EQ(warps_and_lanes("st.global.u32"), Counted(1, 32));
}

TEST_F(Control, LanesThatLeaveALoopWaitBehindIt) {
  run_body(R"(mov.u32 %r2, 0; mov.u32 %r3, 0;
    LOOP:     setp.ge.u32 %p1, %r2, %id; @%p1 bra DONE;
              add.s32 %r2, %r2, 1; add.u32 %r4, %r2, %id; and.b32 %r4, %r4, 1; setp.eq.u32 %p2, %r4, 0; @%p2 bra LOOP;
              add.u32 %r3, %r3, %r2; bra LOOP;
    DONE:     st.global.u32 [%mine], %r3;)",
           {{1}, {20}});
  EXPECT_EQ(output(), tabulate(20, [](Word i) { return i / 2 * ((i + 1) / 2); }));
  EXPECT_EQ(warps_and_lanes("add.s32"), Counted(19, 190));
  EXPECT_EQ(warps_and_lanes("st.global.u32"), Counted(1, 20));
}

TEST_F(Control, AGuardedWriteKeepsTheOtherLanes) {
  run_body(
      "setp.lt.u32 %p1, %id, 3; mov.u32 %r2, 1; @%p1 mov.u32 %r2, 2; @!%p1 neg.s32 %r2, %r2; st.global.u32 [%mine], "
      "%r2;",
      {{1}, {40}});
  EXPECT_EQ(output(), tabulate(40, [](Word i) { return i < 3 ? 2 : -1; }));
  EXPECT_EQ(warps_and_lanes("neg.s32"), Counted(2, 40));
}

TEST_F(Control, BranchesThroughATable) {
  run_body(R"(rem.u32 %r2, %id, 3; TARGETS: .branchtargets A, B, A; brx.idx %r2, TARGETS;
    A: mov.u32 %r3, 10; bra END;
    B: mov.u32 %r3, 20;
    END: st.global.u32 [%mine], %r3;)",
           {{1}, {32}});
  EXPECT_EQ(output(), tabulate(32, [](Word i) { return i % 3 == 1 ? 20 : 10; }));
}

constexpr std::string_view fibonacci = R"(.func (.param .b32 result) fibonacci(.param .b32 n) {
    .reg .b32 %n, %a, %b; .reg .pred %small;
    ld.param.b32 %n, [n]; setp.lt.u32 %small, %n, 2; mov.b32 %a, %n; @%small bra DONE;
    { .param .b32 x; .param .b32 y; sub.u32 %b, %n, 1; st.param.b32 [x], %b; call (y), fibonacci, (x); ld.param.b32 %a, [y]; }
    { .param .b32 x; .param .b32 y; sub.u32 %b, %n, 2; st.param.b32 [x], %b; call (y), fibonacci, (x); ld.param.b32 %b, [y]; }
    @!%small add.u32 %a, %a, %b;
    DONE: st.param.b32 [result], %a; ret; })";

TEST_F(Control, EachLaneRecursesToItsOwnDepth) {
  run_body(R"(rem.u32 %r2, %id, 10; .param .b32 x; .param .b32 y; st.param.b32 [x], %r2; call (y), fibonacci, (x);
              ld.param.b32 %r3, [y]; st.global.u32 [%mine], %r3;)",
           {{2}, {48}}, {0}, fibonacci);
  EXPECT_EQ(output(), tabulate(96, [](Word i) { return std::array{0, 1, 1, 2, 3, 5, 8, 13, 21, 34}[i % 10]; }));
  EXPECT_EQ(warps_and_lanes("st.global.u32"), Counted(4, 96));
}

TEST_F(Control, CallsThroughATableOfFunctions) {
  run_body(R"(and.b32 %r2, %id, 1; mov.u64 %rd1, table; mad.wide.u32 %rd1, %r2, 8, %rd1; ld.global.u64 %rd2, [%rd1];
              .param .b32 x; .param .b32 y; st.param.b32 [x], 6;
              shape: .callprototype (.param .b32 _) _ (.param .b32 _); call (y), %rd2, (x), shape;
              ld.param.b32 %r3, [y]; st.global.u32 [%mine], %r3;)",
           {{1}, {32}}, {0}, std::string(fibonacci) + R"(.func (.param .b32 result) through_stack(.param .b32 n) {
              .reg .b64 %at, %old; .reg .b32 %n; stacksave.u64 %old; alloca.u64 %at, 8, 16; ld.param.b32 %n, [n];
              st.local.b32 [%at+4], %n; cvta.local.u64 %at, %at; ld.b32 %n, [%at+4]; stackrestore.u64 %old;
              st.param.b32 [result], %n; ret; }
              .global .u64 table[2] = {fibonacci, through_stack};)");
  EXPECT_EQ(output(), tabulate(32, [](Word i) { return i % 2 == 0 ? 8 : 6; }));
}

TEST_F(Control, EveryLaneOfAWarpGetsASpinLock) {
  options = {.threads = 2};
  const LaunchResult result = run_body(R"(
    TRY: atom.global.cas.b32 %r2, [%in], 0, 1; setp.ne.u32 %p1, %r2, 0; @%p1 bra TRY;
         ld.volatile.global.u32 %r3, [%in+4]; add.u32 %r3, %r3, 1; st.volatile.global.u32 [%in+4], %r3; membar.gl;
         atom.global.exch.b32 %r2, [%in], 0; st.global.u32 [%mine], %r3;)",
                                       {{40}, {64}}, {0, 0});
  EXPECT_EQ(result.blocks_completed, 40);
  std::vector<Word> tickets = output();
  std::ranges::sort(tickets);
  EXPECT_EQ(tickets, tabulate(2560, [](Word i) { return i + 1; }));
}

TEST_F(Control, AWaitWhoseValuesNeverRepeatStillLetsOthersRun) {
  run_body(R"(setp.eq.u32 %p1, %id, 1; @%p1 bra SIGNAL;
    WAIT:     atom.global.add.u32 %r2, [%in], 2; and.b32 %r2, %r2, 1; setp.eq.u32 %p2, %r2, 0; @%p2 bra WAIT;
    SIGNAL:   red.global.or.b32 [%in], 1; st.global.u32 [%mine], 1;)",
           {{1}, {2}});
  EXPECT_THAT(output(), Each(1));
}

TEST_F(Control, LanesMeetAtDifferentWarpBarriers) {
  run_body(R"(.shared .b32 box[2]; setp.lt.u32 %p1, %id, 16; @%p1 bra LOW;
         st.shared.u32 [box], 7; bar.warp.sync -1; ld.shared.u32 %r2, [box+4]; bra END;
    LOW: st.shared.u32 [box+4], 9; bar.warp.sync -1; ld.shared.u32 %r2, [box];
    END: st.global.u32 [%mine], %r2;)",
           {{1}, {32}});
  EXPECT_EQ(output(), tabulate(32, [](Word i) { return i < 16 ? 7 : 9; }));
}

TEST_F(Control, ABarrierDoesNotWaitForThreadsThatExited) {
  run_body(R"(.shared .b32 box; setp.ge.u32 %p1, %id, 40; @%p1 ret;
              setp.eq.u32 %p2, %id, 39; @%p2 st.shared.u32 [box], 3; bar.sync 0;
              ld.shared.u32 %r2, [box]; st.global.u32 [%mine], %r2;)",
           {{1}, {128}});
  EXPECT_EQ(output(), tabulate(128, [](Word i) { return i < 40 ? 3 : 0; }));
}

TEST_F(Control, ANamedBarrierJoinsAProducerAndAConsumer) {
  run_body(R"(.shared .b32 box; shr.u32 %r2, %id, 5; setp.eq.u32 %p1, %r2, 0; setp.eq.u32 %p2, %r2, 2;
              @%p2 st.shared.u32 [box], 8; @%p2 bar.arrive 5, 64;
              @%p1 bar.sync 5, 64; @%p1 ld.shared.u32 %r3, [box]; @%p1 st.global.u32 [%mine], %r3; bar.sync 0;)",
           {{1}, {96}});
  EXPECT_EQ(output(), tabulate(96, [](Word i) { return i < 32 ? 8 : 0; }));
}

TEST_F(Control, WarpsWaitOnAnMbarrierForABulkCopy) {
  run_body(R"(.shared .align 16 .b32 box[4]; .shared .b64 ready; setp.eq.u32 %p1, %id, 95;
              @%p1 mbarrier.init.shared.b64 [ready], 1; bar.sync 0;
              @%p1 mbarrier.arrive.expect_tx.shared.b64 _, [ready], 16;
              @%p1 cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [box], [%in], 16, [ready];
    WAIT:     mbarrier.try_wait.parity.shared.b64 %p2, [ready], 0; @!%p2 bra WAIT;
              ld.shared.u32 %r2, [box+12]; st.global.u32 [%mine], %r2;)",
           {{1}, {96}}, {1, 2, 3, 4});
  EXPECT_THAT(output(), Each(4));
}

// Every block adds one to a counter and waits until all have.
constexpr std::string_view grid_barrier = R"(
    mov.u32 %r2, %tid.x; setp.ne.u32 %p1, %r2, 0; mov.u32 %r3, %nctaid.x; @%p1 bra PASSED;
    red.global.add.u32 [%rd1], 1;
    WAIT: ld.acquire.gpu.u32 %r4, [%rd1]; setp.lt.u32 %p2, %r4, %r3; @%p2 bra WAIT;
    PASSED: bar.sync 0; ld.volatile.u32 %r4, [%rd1]; st.global.u32 [%mine], %r4;)";

TEST_F(Control, ACooperativeGridIsResidentAsAWhole) {
  options = {.cooperative = true, .threads = 2};
  run_body("mov.u32 %r5, %envreg1; mov.u32 %r6, %envreg2; mov.b64 %rd1, {%r6, %r5}; add.u64 %rd1, %rd1, 4;" +
               std::string(grid_barrier),
           {{300}, {64}});
  EXPECT_THAT(output(), Each(300));
}

TEST_F(Control, ABlockCanWaitForLaterOnesThatFitOnTheCard) {
  run_body("mov.u64 %rd1, %in;" + std::string(grid_barrier), {{50}, {64}});
  EXPECT_THAT(output(), Each(50));
}

TEST_F(Control, BlocksPassARunningTotalAlong) {
  options = {.threads = 3};
  run_body(R"(mov.u32 %r2, 0; setp.eq.u32 %p1, %id, 0; @%p1 bra GO;
    WAIT:     nanosleep.u32 100; ld.volatile.global.u32 %r2, [%mine+-4]; setp.eq.u32 %p2, %r2, 0; @%p2 bra WAIT;
    GO:       add.u32 %r2, %r2, 2; st.volatile.global.u32 [%mine], %r2;)",
           {{3000}, {1}});
  EXPECT_EQ(output(), tabulate(3000, [](Word i) { return 2 * i + 2; }));
}

TEST_F(Control, WatchingTheClockTakesTheKernelsTimeAndNotOurs) {
  const LaunchResult result = run_body(R"(mov.u64 %rd1, %globaltimer;
    WAIT: mov.u64 %rd2, %globaltimer; sub.u64 %rd2, %rd2, %rd1; setp.lt.u64 %p1, %rd2, 1000000000; @%p1 bra WAIT;)",
                                       {{1}, {1}});
  EXPECT_NEAR(static_cast<double>(result.waited_nanoseconds), 1e9, 1e7);
  EXPECT_LT(result.warp_instructions, 1'000'000);
}

}  // namespace
}  // namespace warpgauge::emulator
