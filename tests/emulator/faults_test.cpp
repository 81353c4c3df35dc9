#include <bit>
#include <thread>

#include "emulator/instructions/print_format.hpp"
#include "emulator/machine.hpp"

namespace warpgauge::emulator {
namespace {

using test::error_of;
using test::HasSubstr;
using testing::AllOf;
using testing::ElementsAre;

class Faults : public testing::Test, protected Machine {
 protected:
  std::string described(const LaunchResult& result) const {
    return result.fault ? describe(program().kernel("test"), *result.fault) : "no fault";
  }
};

constexpr std::string_view overrun = R"(.loc 1 12 3
    mad.wide.u32 %rd1, %id, 4, %in; ld.global.u32 %r2, [%rd1];
    add.u32 %r2, %r2, 1; st.global.u32 [%mine], %r2; st.global.u32 [%rd1], 5;)";

TEST_F(Faults, ALaunchGoesOnAfterAnOverrun) {
  const LaunchResult result = run_body(overrun, {{2}, {3}}, {7, 7, 7, 7}, ".file 1 \"sum.cu\"");
  EXPECT_THAT(output(), ElementsAre(8, 8, 8, 8, 1, 1));
  ASSERT_EQ(result.out_of_bounds.size(), 2);
  EXPECT_EQ(result.out_of_bounds[0].count, 2);
  EXPECT_EQ(result.out_of_bounds[1].access, AccessKind::store);
  EXPECT_THAT(describe(program().kernel("test"), result.out_of_bounds[0]),
              AllOf(HasSubstr("4-byte global read"), HasSubstr("0 bytes after the 16 bytes at"),
                    HasSubstr("thread (1,0,0) of block (1,0,0), sum.cu:12, PTX line 11")));
}

TEST_F(Faults, AnOverrunCanEndTheLaunch) {
  options.continue_out_of_bounds = false;
  EXPECT_EQ(run_body(overrun, {{2}, {3}}, {7, 7, 7, 7}).blocks_completed, 1);
  EXPECT_THAT(described(run_body(".local .b32 own[2]; st.local.u32 [own+8], 1;", {})),
              HasSubstr("4-byte local write at 0x8"));
  EXPECT_THAT(described(run_body(".shared .b32 row[2]; atom.shared.add.u32 %r2, [row+-4], 1;", {})),
              HasSubstr("4 bytes before"));
  EXPECT_THAT(described(run_body("ld.param.u32 %r2, [out+8]; st.u32 [%mine], %r2;", {})), HasSubstr("param read"));
}

TEST_F(Faults, AMisalignedAccessEndsTheLaunch) {
  EXPECT_THAT(described(run_body("mad.wide.u32 %rd1, %id, 6, %in; ld.global.u32 %r2, [%rd1];", {{1}, {2}}, {0, 0, 0})),
              AllOf(HasSubstr("misaligned address: 4-byte global read"), HasSubstr("thread (1,0,0)")));
}

TEST_F(Faults, AnUncoveredInstructionStopsOnlyThoseWhoReachIt) {
  const std::string body = "setp.eq.u32 %p1, %id, 40; @%p1 frobnicate.b32 %r2; @%p1 add.fancy.u32 %r2, %r2, 1;";
  EXPECT_EQ(described(run_body(body, {{1}, {40}})), "no fault");
  const LaunchResult result = run_body(body, {{1}, {64}});
  EXPECT_EQ(result.fault->kind, FaultKind::uncovered);
  EXPECT_THAT(described(result),
              AllOf(HasSubstr("does not cover frobnicate.b32"), HasSubstr("(40,0,0)"), HasSubstr("PTX line 10")));
  EXPECT_THAT(described(run_body("ld.fancy.u32 %r2, [%in];", {})), HasSubstr("the modifier .fancy is not known"));
  EXPECT_THAT(described(run_body("@box ret;", {}, {0}, ".shared .b32 box;")), HasSubstr("its guard is no register"));
  EXPECT_THAT(described(run_body("call absent;", {}, {0}, ".extern .func absent();")),
              HasSubstr("absent is not defined"));
}

TEST_F(Faults, ADeadlockSaysWhoWaitsWhere) {
  const LaunchResult result = run_body("setp.lt.u32 %p1, %id, 32; @%p1 bar.sync 1;\n@!%p1 bar.sync 2;", {{1}, {96}});
  EXPECT_EQ(result.fault->kind, FaultKind::deadlock);
  EXPECT_THAT(
      described(result),
      HasSubstr(
          "32 wait from thread 0 on at bar.sync (PTX line 10); 64 wait from thread 32 on at bar.sync (PTX line 11)"));
  EXPECT_THAT(described(run_body("setp.eq.u32 %p1, %id, 3; @%p1 bar.warp.sync -1; bar.sync 0;", {{1}, {32}})),
              HasSubstr("1 waits from thread 3 on at bar.warp.sync"));
}

TEST_F(Faults, TrapsAndRunawayRecursionEndTheLaunch) {
  EXPECT_THAT(described(run_body("trap;", {})), HasSubstr("executed trap"));
  EXPECT_THAT(described(run_body("call again;", {}, {0}, ".func again() { call again; }")),
              HasSubstr("stack overflow after"));
  EXPECT_THAT(described(run_body("mov.u64 %rd1, 64; call %rd1, shape;", {})),
              HasSubstr("0x40, which is no function's address"));
}

TEST_F(Faults, CancellingEndsEveryKindOfEndlessKernel) {
  for (const std::string_view loop :
       {"", "bar.sync 0;", "ld.volatile.u32 %r2, [%in];", "call nothing;", "@%p2 bra LOOP;", "bar.warp.sync -1;"}) {
    std::atomic<bool> cancel = false;
    options = {.threads = 2, .cancel = &cancel};
    const std::jthread canceller([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      cancel = true;
    });
    const LaunchResult result = run_body(
        fmt::format("setp.lt.u32 %p1, %id, 128; setp.eq.u32 %p2, %id, 130; @%p1 ret; LOOP: {} bra LOOP;", loop),
        {{9}, {64}}, {0}, ".func nothing() { ret; }");
    EXPECT_TRUE(result.cancelled) << loop;
    EXPECT_LE(result.blocks_completed, 2) << loop;
  }
}

TEST_F(Faults, ADeadlineEndsALaunchAndProgressIsReported) {
  std::vector<std::uint64_t> reports;
  options.progress = [&](std::uint64_t blocks) { reports.push_back(blocks); };
  options.deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
  load({kernel_with("")});
  const LaunchResult result = run("test", {{2'000'000'000, 60'000}, {1}}, {0, 0});
  EXPECT_TRUE(result.cancelled);
  ASSERT_FALSE(reports.empty());
  EXPECT_GE(result.blocks_completed, reports.back());
}

TEST_F(Faults, AnImpossibleLaunchIsRefused) {
  load({kernel_with("")});
  EXPECT_THAT(error_of([&] { run("test", {{1}, {32, 33}}, {}); }), HasSubstr("blocks of 32x33x1"));
  EXPECT_THAT(error_of([&] { run("absent", {}, {}); }), HasSubstr("no kernel named absent"));
  EXPECT_THAT(error_of([&] { launch(program().kernel("test"), {}, {}, *this, *this); }),
              HasSubstr("takes 16 bytes of arguments"));
}

using SystemCalls = Faults;

TEST_F(SystemCalls, PrintAssertAndAllocate) {
  const LaunchResult result =
      run_body(R"(.local .align 8 .b8 list[16]; .param .b64 a; .param .b64 b; .param .b32 c; .param .b64 d;
      st.param.b64 [a], 8; call (d), malloc, (a); ld.param.b64 %rd3, [d]; st.u32 [%rd3], 0x6B6F; st.local.u32 [list], %id; st.local.u64 [list+8], %rd3;
      cvta.local.u64 %rd1, list; cvta.global.u64 %rd2, text; st.param.b64 [a], %rd2; st.param.b64 [b], %rd1; call (c), vprintf, (a, b);
      call free, (d); st.param.b32 [c], 77; call __assertfail, (d, d, c, d);)",
               {{1}, {2}}, {0}, ".global .b8 text[6] = {37, 100, 37, 115, 10};");
  EXPECT_EQ(printed, "0ok\n1ok\n");
  EXPECT_EQ(released.size(), 2);
  EXPECT_EQ(result.fault->detail, "ok:77: ok: block: [0,0,0], thread: [0,0,0] Assertion `ok` failed.");
}

TEST(PrintFormat, FollowsCAndPassesOnWhatItDoesNotKnow) {
  const std::vector<std::uint64_t> values = {~0U, ~0ULL, std::bit_cast<std::uint64_t>(1.5), 4, 7, 'x', 1, 0, 0x1FF};
  std::size_t next = 0;
  const PrintArguments arguments{[&](std::uint32_t) { return values.at(next++); },
                                 [](Address, std::size_t longest) { return std::string("text").substr(0, longest); }};
  EXPECT_EQ(format_print("%d %llx %-6.2lf|%0*d %c %.2s %s %hhu 100%% %n %", arguments),
            "-1 ffffffffffffffff 1.50  |0007 x te (null) 255 100% %n %");
}

}  // namespace
}  // namespace warpgauge::emulator
