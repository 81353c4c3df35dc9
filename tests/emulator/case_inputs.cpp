#include <array>
#include <bit>
#include <random>

#include "emulator/cases.hpp"
#include "emulator/lanes/narrow_float.hpp"

namespace warpgauge::emulator {
namespace {

using Edges = std::array<u64, 32>;

// clang-format off
constexpr Edges integer_edges = {
    0, 1, 2, 3, 7, 8, 31, 32, 0x7F, 0x80, 0xFF, 0x100, 0x7FFF, 0x8000, 0xFFFF, 0x10000, 0x7FFFFF, 0x800000, 0x1000001,
    0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0x100000000, 0x20000000000001, 0x7FFFFFFFFFFFFFFF, 0x8000000000000000, ~0ULL,
    ~1ULL, ~6ULL, ~0x80ULL, ~0x8000ULL, 0x807F00FF7F80FF01};
constexpr Edges amount_edges = {0, 1, 2, 3, 4, 5, 7, 8, 9, 12, 15, 16, 17, 23, 24, 30, 31, 32, 33, 40, 48, 62, 63, 64,
                                65, 100, 255, 256, 257, 288, 0x80000001, 0xFFFFFFFF};
constexpr Edges f32_edges = {
    0, 0x80000000, 1, 0x807FFFFF, 0x00400000, 0x00800000, 0x80800001, 0x33800000, 0x387FC000, 0x3E800000, 0x3F000000,
    0x3F7FFFFF, 0x3F800000, 0xBF800000, 0x3F800001, 0x3F801000, 0x3F808000, 0xBFC00000, 0x40200000, 0x40490FDB,
    0xC3010000, 0x43E80000, 0x477FF000, 0x4F000000, 0xCF000001, 0x5F800000, 0x7F7FFFFF, 0xFF000000, 0x7F800000,
    0xFF800000, 0x7FC12345, 0xFF812345};
constexpr Edges f64_edges = {
    0, 0x8000000000000000, 1, 0x800FFFFFFFFFFFFF, 0x0010000000000000, 0x36A0000000000000, 0x380FFFFFFFFFFFFF,
    0xB7F0000000000000, 0x3CA0000000000000, 0x3FE0000000000000, 0x3FEFFFFFFFFFFFFF, 0x3FF0000000000000,
    0xBFF0000000000000, 0x3FF0000000000001, 0x3FF0000010000000, 0x3FF0020000000001, 0xBFF8000000000000,
    0x4004000000000000, 0x400921FB54442D18, 0x40EFFE0000000000, 0x41DFFFFFFFE00000, 0xC1E0000000100000,
    0x41F0000000000000, 0x43E0000000000000, 0xC3E0000000000001, 0x43F0000000000000, 0x47EFFFFFF0000000,
    0x7FEFFFFFFFFFFFFF, 0x7FF0000000000000, 0xFFF0000000000000, 0x7FF8123456789ABC, 0xFFF1234567654321};
constexpr Edges f16_edges = {0, 0x8000, 1, 0x83FF, 0x0200, 0x0400, 0x8401, 0x1000, 0x1400, 0x3400, 0x3800, 0x3BFF,
                             0x3C00, 0xBC00, 0x3C01, 0xBE00, 0x4100, 0x4248, 0xD808, 0x5BFF, 0x5C00, 0x6400, 0x6800,
                             0x7800, 0xF801, 0x7BFF, 0xFBFF, 0x7C00, 0xFC00, 0x7E12, 0xFC12, 0x7FFF};
constexpr Edges bf16_edges = {0, 0x8000, 1, 0x807F, 0x0040, 0x0080, 0x8081, 0x1F81, 0x3B80, 0x3E80, 0x3F00, 0x3F7F,
                              0x3F80, 0xBF80, 0x3F81, 0xBFC0, 0x4020, 0x4049, 0xC301, 0x437F, 0x4380, 0x4780, 0x4F00,
                              0xCF01, 0x5F80, 0x7F7F, 0xFF7F, 0x7F80, 0xFF80, 0x7FD2, 0xFF92, 0x7FFF};
// clang-format on

using Random = std::mt19937_64;  // its sequence is the same everywhere, unlike the distributions'

// Mostly of moderate size, so that sums round instead of losing an operand.
u64 random_real(Random& random, int exponent_bits, int fraction_bits) {
  const u64 bits = random() >> (63 - exponent_bits - fraction_bits), all_exponents = (u64{1} << exponent_bits) - 1;
  if (random() % 8 == 0) return bits;
  return (bits & ~(all_exponents << fraction_bits)) | (all_exponents / 2 - 6 + random() % 16) << fraction_bits;
}

u64 scalar(const std::string& type, u32 edge, bool is_edge, Random& random) {
  if (type == "pred") return random() % 2;
  if (type == "amount") return is_edge ? amount_edges[edge] : random() % 70;
  if (type == "lane") return is_edge ? edge : random() % warp_size;
  if (type == "few" || type == "few64") return (random() % 3) << (type == "few" ? 0 : 31);
  if (type == "angle") return std::bit_cast<u32>(static_cast<float>(random() % 6283) / 1000 - 3.1415F);
  if (type == "f32" || type == "tf32") return is_edge ? f32_edges[edge] : random_real(random, 8, 23);
  if (type == "f64") return is_edge ? f64_edges[edge] : random_real(random, 11, 52);
  if (type == "f16") return is_edge ? f16_edges[edge] : random_real(random, 5, 10);
  if (type == "bf16") return is_edge ? bf16_edges[edge] : random_real(random, 8, 7);
  if (type == "f16x2" || type == "bf16x2") {
    const std::string part = type.substr(0, type.size() - 2);
    const u64 low = scalar(part, edge, false, random);
    return scalar(part, edge, is_edge, random) << 16 | low;
  }
  const u64 bits = random();
  return is_edge ? integer_edges[edge]
                 : static_cast<u64>(static_cast<s64>(bits) >> (random() % 2 == 0 ? 0 : random() % 64));
}

// Two words of small whole numbers, whose products and sums are exact in every format.
u64 small_numbers(const std::string& type, Random& random) {
  const u32 bits = type == "small_f64"                            ? 64
                   : type == "small_f32"                          ? 32
                   : type == "small_e4m3" || type == "small_e5m2" ? 8
                                                                  : 16;
  u64 packed = 0;
  for (u32 shift = 0; shift < 64; shift += bits) {
    const auto number = static_cast<double>(random() % 9) - 4;
    const std::map<std::string, u64> encodings = {
        {"small_f64", std::bit_cast<u64>(number)}, {"small_f32", std::bit_cast<u32>(static_cast<float>(number))},
        {"small_f16", Half::narrow(number)},       {"small_bf16", BrainFloat::narrow(number)},
        {"small_e4m3", E4M3::narrow(number)},      {"small_e5m2", E5M2::narrow(number)}};
    packed |= encodings.at(type) << shift;
  }
  return packed;
}

// Which of two different NaNs an f64 instruction passes on is ptxas's choice, so no thread gets two.
u32 edge_for(const std::string& type, char letter, u32 thread) {
  constexpr u32 first_nan = 30;
  const std::array<u32, 3> edges = {thread % 32, thread / 32 % 32, (thread * 7 + thread / 32 * 3) % 32};
  const u32 edge = edges.at(letter - 'a');
  return type == "f64" && edge >= first_nan ? *std::ranges::find_if(edges, [](u32 each) { return each >= first_nan; })
                                            : edge;
}

Words generate(const std::string& type, char letter) {
  Random random(letter);
  Words words;
  for (u32 thread = 0; thread < Case::threads; ++thread) {
    const u32 edge = edge_for(type, letter, thread);
    for (u32 word = 0; word < Case::words_per_thread; word += 2) {
      const u64 value = type.starts_with("small_")     ? small_numbers(type, random)
                        : word == 0 && type != "noise" ? scalar(type, edge, thread < 1024, random)
                                                       : random();
      words.insert(words.end(), {static_cast<u32>(value), static_cast<u32>(value >> 32)});
    }
  }
  return words;
}

}  // namespace

const Words& input_values(const std::string& type, char letter) {
  static std::map<std::pair<std::string, char>, Words> made;
  Words& words = made[{type, letter}];
  if (words.empty()) words = generate(type, letter);
  return words;
}

std::uint32_t register_bits(const std::string& type) {
  if (type == "pred") return 1;
  if (type.ends_with("64")) return 64;
  if (type == "e4m3x2" || type == "e5m2x2") return 16;
  return !type.starts_with("small_") && (type.ends_with("16") || type.ends_with('8')) ? 16 : 32;
}

}  // namespace warpgauge::emulator
