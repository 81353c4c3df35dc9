// Mangled PTX must give an Error or a fault, never a crash. WARPGAUGE_FUZZ_ROUNDS asks for a longer run, which is
// best made with the sanitizers.

#include <cstdlib>
#include <random>

#include "emulator/cases.hpp"
#include "emulator/machine.hpp"

namespace warpgauge::emulator {
namespace {

constexpr std::string_view declarations = R"(.file 1 "a.cu"
    .extern .shared .align 16 .b8 more[]; .const .u32 numbers[2] = {1, 2}; .extern .func (.param .b32 r) vprintf(.param .b64 a);
    .weak .func (.param .align 8 .b8 y[16]) helper(.param .b32 x) { .reg .b32 %r<3>; .reg .b64 %s; .reg .pred p; .local .b32 own[3];
      ld.param.b32 %r1, [x]; st.local.b32 [own+4], %r1; alloca.u64 %s, 16, 8; setp.eq.u32 p, %r1, 0; @p ret;
      { .param .b32 x; .param .b8 z[16]; shr.u32 %r1, %r1, 1; st.param.b32 [x], %r1; call (z), helper, (x); } st.param.b32 [y+8], %r1; }
    .global .u64 table[2] = {helper, generic(numbers)+4}; .global .u8 bytes[1] = {0xFF00(table)};)";

constexpr std::string_view control_flow = R"(.loc 1 2 3
    .loc 1 5 6, function_name $f, inlined_at 1 2 3
    .param .b32 x; .param .b64 text; .param .b8 y[16]; .reg .v2 .b32 pair; .reg .b128 big;
    LOOP: and.b32 %r2, %id, 1; WAYS: .branchtargets ONE, TWO; brx.idx %r2, WAYS;
    ONE: st.param.b32 [x], %id; ld.global.u64 %rd1, [table]; call (y), %rd1, (x), shape; ld.param.b32 %r3, [y+8];
    TWO: st.param.b64 [text], %in; call (x), vprintf, (text); bar.sync 1, 64; ld.const.v2.u32 pair, [numbers];
    st.shared.u32 [more+4], pair.y; ld.global.b128 big, [%in]; mov.b128 {%rd2, %rd3}, big; mov.u64 %rd4, %clock64;
    add.u32 %r0, %r0, 1; setp.lt.u32 %p1, %r0, 3; @%p1 bra LOOP;)";

// Words, and single marks.
std::vector<std::string> pieces_of(const std::string& text) {
  std::vector<std::string> pieces;
  const auto is_letter = [](char c) { return std::isalnum(c) != 0 || c == '_' || c == '%'; };
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (i == 0 || !is_letter(text[i]) || !is_letter(text[i - 1])) pieces.emplace_back();
    pieces.back() += text[i];
  }
  return pieces;
}

// Mostly a word gives way to one of its kind, since text that no longer parses tests only the parser.
std::string mangle(const std::string& text, std::size_t focus, const std::string& donor, std::mt19937& random) {
  static const std::vector<std::string> numbers = {
      "0", "1", "3", "-1", "65", "4096", "2147483647", "0x8000000000000000", "1e999"};
  std::vector<std::string> pieces = pieces_of(text.substr(focus));
  const std::vector<std::string> others = pieces_of(random() % 2 == 0 ? donor : text);
  for (auto edits = 1 + random() % 3; edits-- > 0;) {
    const std::size_t at = 1 + random() % (pieces.size() - 1);
    std::size_t other = 1 + random() % (others.size() - 1);
    for (int tries = 0; tries < 200 && (others[other - 1] != pieces[at - 1] || others[other].size() < 2); ++tries)
      other = 1 + random() % (others.size() - 1);
    switch (random() % 16) {
      case 0: pieces[at].clear(); break;
      case 1: pieces[at] += static_cast<char>(random()); break;
      case 2: pieces[at] = numbers[random() % numbers.size()]; break;
      default:
        if (std::isdigit(pieces[at][0]) != 0)
          pieces[at] = numbers[random() % numbers.size()];
        else if (pieces[at].size() > 1)
          pieces[at] = others[other];
    }
  }
  std::string mangled = text.substr(0, focus);
  for (const std::string& piece : pieces) mangled += piece;
  return mangled;
}

enum Outcome : std::uint8_t { refused, faulted, ran };

Outcome try_running(const std::string& text) {
  try {
    Machine machine;
    machine.options = {.threads = 1, .deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(100)};
    machine.load({text});
    const Address buffer = machine.allocate(8192);
    const LaunchResult result = machine.run("test", {{1}, {40}, 16}, {buffer, buffer, buffer, buffer});
    return result.fault && !describe(machine.program().kernel("test"), *result.fault).empty() ? faulted : ran;
  } catch (const Error&) {
    return refused;
  }
}

TEST(Fuzz, EveryTruncationIsRefused) {
  const std::string text = kernel_with(control_flow, declarations);
  ASSERT_EQ(try_running(text), ran);
  for (std::size_t length = 0; length < text.size(); ++length)
    ASSERT_EQ(try_running(text.substr(0, length)), refused) << length;
}

TEST(Fuzz, MangledPtxNeverCrashes) {
  const char* asked = std::getenv("WARPGAUGE_FUZZ_ROUNDS");
  const int rounds = asked == nullptr ? 4000 : std::stoi(asked);
  const std::vector<Case> cases = read_cases();
  std::mt19937 random(rounds);
  const auto any_case = [&] {
    return std::string(ptx_header) +
           cases[cases.size() - 1 - random() % (random() % 2 == 0 ? 300 : cases.size())].kernel("test");
  };
  std::array<int, 3> outcomes{};
  for (int round = 0; round < rounds; ++round) {
    const bool is_case = round % 3 != 0;
    const std::string text = is_case ? any_case() : kernel_with(control_flow, declarations);
    ++outcomes[try_running(mangle(text, is_case ? text.find("%own, %at_d") : 0, any_case(), random))];
  }
  for (const int count : outcomes) EXPECT_GT(count, rounds / 20);
}

}  // namespace
}  // namespace warpgauge::emulator
