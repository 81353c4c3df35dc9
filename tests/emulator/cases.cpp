#include "emulator/cases.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>
#include <sstream>

#include "base/text.hpp"
#include "emulator/lanes/narrow_float.hpp"
#include "support/support.hpp"

namespace warpgauge::emulator {
namespace {

std::string replace_all(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

// <x,y> is x, then y. <T=x,y> also puts the choice wherever $T stands.
void expand(const std::string& line, std::vector<std::string>& lines) {
  const std::size_t open = line.find('<'), close = line.find('>');
  if (open == std::string::npos) return lines.push_back(line);
  const bool is_named = line[open + 2] == '=';
  std::istringstream choices(line.substr(open + (is_named ? 3 : 1), close - open - (is_named ? 3 : 1)) + ",");
  for (std::string choice; std::getline(choices, choice, ',');) {
    const std::string chosen = line.substr(0, open) + choice + line.substr(close + 1);
    expand(is_named ? replace_all(chosen, std::string("$") + line[open + 1], choice) : chosen, lines);
  }
}

// a:f32 is a register, a:f32*4 a list of four, and &a:f32 the address of the warp's values.
struct Placeholder {
  std::size_t start, end;
  char letter;
  std::string type;
  std::uint32_t count;
  bool is_address;
};

std::vector<Placeholder> find_placeholders(const std::string& text) {
  std::vector<Placeholder> found;
  for (std::size_t colon = text.find(':'); colon != std::string::npos; colon = text.find(':', colon + 1)) {
    if (text[colon + 1] == ':' || std::string_view(" [{|!&@").find(text[colon - 2]) == std::string_view::npos) continue;
    const std::size_t type_end = text.find_first_of(" ,;]}|*.+", colon);
    const bool is_list = text[type_end] == '*', is_address = text[colon - 2] == '&';
    found.push_back({colon - (is_address ? 2 : 1), type_end + (is_list ? 2 : 0), text[colon - 1],
                     text.substr(colon + 1, type_end - colon - 1),
                     is_list ? static_cast<std::uint32_t>(text[type_end + 1] - '0') : 0, is_address});
  }
  return found;
}

constexpr std::string_view kernel_frame =
    R"(.visible .entry {0}(.param .u64 d, .param .u64 a, .param .u64 b, .param .u64 c) {{
  .reg .b64 %at, %warp, %at_a, %at_b, %at_c, %at_d, %warp_a, %warp_b, %warp_c, %warp_d, %own, %wide;
  .reg .b32 %id, %shared, %warp_shared, %lane, %t<3>; .reg .pred %q<2>; .reg .b16 %half;
  .shared .align 128 .b8 block_memory[16384];
  mov.u32 %id, %ctaid.x; mov.u32 %t0, %tid.x; mad.lo.u32 %id, %id, 256, %t0; mov.u32 %lane, %laneid;
  mov.u32 %t1, block_memory; mad.lo.u32 %shared, %t0, 64, %t1; and.b32 %t0, %t0, 224; mad.lo.u32 %warp_shared, %t0, 64, %t1;
  mul.wide.u32 %at, %id, 64; and.b64 %warp, %at, -2048;
{1}  add.u64 %own, %at_d, 32;
{2}  {3}
{4}}}
)";

// Registers d fill the output from its start, and registers e from its fifth word.
void add_register(const std::string& name, char letter, std::uint32_t index, std::uint32_t bits, std::string& before,
                  std::string& after) {
  const std::uint32_t offset = index * std::max(bits, 32U) / 8 + (letter == 'e' ? 16 : 0);
  before += fmt::format("  .reg .{} {};\n", bits == 1 ? "pred" : fmt::format("b{}", bits), name);
  if (letter < 'd' && bits == 1)
    before += fmt::format("  ld.global.b32 %t0, [%at_{}]; setp.ne.b32 {}, %t0, 0;\n", letter, name);
  if (letter < 'd' && bits > 1) before += fmt::format("  ld.global.b{} {}, [%at_{}+{}];\n", bits, name, letter, offset);
  if (letter >= 'd' && bits == 1)
    after += fmt::format("  selp.b32 %t0, 1, 0, {}; st.global.b32 [%at_d+{}], %t0;\n", name, offset);
  if (letter >= 'd' && bits > 1) after += fmt::format("  st.global.b{} [%at_d+{}], {};\n", bits, offset, name);
}

std::uint64_t value_of(const Words& words, std::uint32_t thread) {
  return std::uint64_t{words[thread * Case::words_per_thread + 1]} << 32 | words[thread * Case::words_per_thread];
}

std::vector<std::uint32_t> sampled_threads() {
  std::vector<std::uint32_t> threads;
  for (std::uint32_t thread = 0; thread < Case::threads; thread += thread < warp_size ? 1 : 43)
    threads.push_back(thread);
  return threads;
}

// The number that a result stands for, and the smallest step of its type. Of a pair, the upper half.
std::pair<double, double> decode(const std::string& type, std::uint64_t bits) {
  if (type == "f64") return {std::bit_cast<double>(bits), 0x1p-1074};
  if (type == "f32") return {std::bit_cast<float>(static_cast<std::uint32_t>(bits)), 0x1p-149};
  const auto half = static_cast<std::uint32_t>(type.ends_with("x2") ? bits >> 16 : bits);
  return type[0] == 'b' ? std::pair{BrainFloat::widen(half), 0x1p-133} : std::pair{Half::widen(half), 0x1p-24};
}

bool is_close(const Case& tested, std::uint64_t ours, std::uint64_t theirs) {
  const auto [expected, step] = decode(tested.type_of('d'), theirs);
  const double actual = decode(tested.type_of('d'), ours).first;
  if (!std::isfinite(expected)) return std::isnan(expected) ? std::isnan(actual) : actual == expected;
  const double scale = std::max(std::abs(expected), tested.is_absolute ? 1.0 : 0.0);
  return std::abs(actual - expected) <= std::max(std::ldexp(scale, -tested.accurate_bits), step);
}

}  // namespace

std::string Case::type_of(char letter) const {
  const std::vector<Placeholder> placeholders = find_placeholders(text);
  const auto found = std::ranges::find(placeholders, letter, &Placeholder::letter);
  return found == placeholders.end() ? "b32" : found->type;
}

const Words& Case::input(char letter) const { return input_values(type_of(letter), letter); }

std::string Case::kernel(std::string_view name) const {
  std::string pointers, before, body, after;
  for (const char letter : {'a', 'b', 'c', 'd'}) {
    pointers += fmt::format(
        "  ld.param.u64 %wide, [{0}]; add.u64 %at_{0}, %wide, %at; add.u64 %warp_{0}, %wide, %warp;\n", letter);
  }
  std::set<std::string> declared;
  std::size_t copied = 0;
  for (const Placeholder& each : find_placeholders(text)) {
    body += text.substr(copied, each.start - copied);
    copied = each.end;
    std::vector<std::string> names;
    for (std::uint32_t i = 0; i < std::max(each.count, 1U) && !each.is_address; ++i) {
      const std::string& named = names.emplace_back(fmt::format("%{}{}_{}", each.letter, register_bits(each.type), i));
      if (declared.insert(named).second) add_register(named, each.letter, i, register_bits(each.type), before, after);
    }
    body += each.is_address   ? fmt::format("%warp_{}", each.letter)
            : each.count == 0 ? names[0]
                              : "{" + join(names, ", ") + "}";
  }
  return fmt::format(kernel_frame, name, pointers, before, body + text.substr(copied), after);
}

std::vector<Case> read_cases() {
  std::vector<std::string> lines;
  std::istringstream table(replace_all(read_file(test::source_path("tests/emulator/cases.txt")), "\n  ", " "));
  for (std::string line; std::getline(table, line);) {
    if (!line.empty() && line[0] != '#') expand(line, lines);
  }
  std::vector<Case> cases;
  for (const std::string& line : lines) {
    const bool is_approximate = line[0] == '~';
    cases.push_back({is_approximate ? line.substr(line.find(' ') + 1) : line,
                     is_approximate ? std::stoi(line.substr(1)) : 0,
                     is_approximate && line[line.find(' ') - 1] == 'a'});
  }
  return cases;
}

std::string summarise(const Case& tested, const Words& output) {
  if (tested.accurate_bits == 0) {
    std::uint64_t digest = 0;
    for (const std::uint32_t *word = output.data(), *end = word + output.size(); word != end; ++word) {
      digest = (digest ^ digest >> 32 ^ *word) * 0x9E37'79B9'7F4A'7C15 + 1;
    }
    return fmt::format("{:08x}", digest >> 32);
  }
  std::vector<std::string> values;
  for (const std::uint32_t thread : sampled_threads()) values.push_back(fmt::format("{:x}", value_of(output, thread)));
  return join(values, " ");
}

std::map<std::string, std::string> read_recording() {
  std::map<std::string, std::string> recording;
  std::istringstream file(read_file(test::source_path("tests/emulator/recording.txt")));
  for (std::string text, summary; std::getline(file, text, '\t') && std::getline(file, summary);)
    recording[text] = summary;
  return recording;
}

std::string compare_with_recording(const Case& tested, const Words& output, const std::string& recorded) {
  if (tested.accurate_bits == 0) return summarise(tested, output) == recorded ? "" : "the digest differs";
  std::istringstream values(recorded);
  std::string differences;
  for (const std::uint32_t thread : sampled_threads()) {
    std::uint64_t expected = 0;
    if (!(values >> std::hex >> expected)) return "the recording is too short";
    if (is_close(tested, value_of(output, thread), expected)) continue;
    differences += fmt::format("a={:x} b={:x} gives {:x}, not {:x}\n", value_of(tested.input('a'), thread),
                               value_of(tested.input('b'), thread), value_of(output, thread), expected);
  }
  return differences;
}

std::string describe_differences(const Case& tested, const Words& emulated, const Words& measured) {
  constexpr int most_shown = 6;
  std::string text;
  int count = 0;
  for (std::uint32_t i = 0; i < emulated.size(); ++i) {
    if (emulated[i] == measured[i] || ++count > most_shown) continue;
    const std::uint32_t thread = i / Case::words_per_thread;
    text +=
        fmt::format("thread {} word {}: a={:x} b={:x} c={:x} gives {:x}, not {:x}\n", thread,
                    i % Case::words_per_thread, value_of(tested.input('a'), thread),
                    value_of(tested.input('b'), thread), value_of(tested.input('c'), thread), emulated[i], measured[i]);
  }
  return count == 0 ? "" : fmt::format("{}{} words differ", text, count);
}

}  // namespace warpgauge::emulator
