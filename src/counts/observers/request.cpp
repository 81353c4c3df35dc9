#include "counts/observers/request.hpp"

#include <algorithm>

namespace warpgauge::counts {
namespace {

using emulator::Address;
using emulator::all_lanes;
using emulator::LaneMask;
using emulator::MemoryAccess;

constexpr std::uint32_t words_per_sector = sector_bytes / word_bytes;

// Bits first to last.
std::uint32_t bit_range(std::uint64_t first, std::uint64_t last) { return (~0U << first) & (~0U >> (31 - last)); }

std::uint32_t word_in_line(Address address) { return address / word_bytes % warp_size; }

bool pairs_up(const MemoryAccess& access, std::uint32_t distance) {
  bool paired = true;
  each_bit(access.lanes, [&](std::uint32_t lane) {
    const std::uint32_t partner = lane ^ distance;
    paired &= (access.lanes >> partner & 1) == 0 || access.address(lane) == access.address(partner);
  });
  return paired;
}

}  // namespace

std::uint32_t Lines::passes() const {
  std::uint32_t banks = 0, repeated = 0;
  for (const Touch& touch : touches()) {
    repeated |= banks & touch.words;
    banks |= touch.words;
  }
  if (repeated == 0) return banks != 0 ? 1 : 0;
  std::array<std::uint8_t, warp_size> words{};
  for (const Touch& touch : touches()) each_bit(touch.words & repeated, [&](std::uint32_t bank) { ++words[bank]; });
  return std::ranges::max(words);
}

inline void Lines::add(std::uint64_t line, std::uint32_t words) {
  const std::uint64_t bit = std::uint64_t{1} << (line * 0x9E3779B97F4A7C15 >> 58);
  if ((filter_ & bit) != 0) {
    for (std::uint32_t i = size_; i-- > 0;) {
      if (touches_[i].line != line) continue;
      touches_[i].words |= words;
      return;
    }
  }
  filter_ |= bit;
  if (size_ < touches_.size()) touches_[size_++] = {line, words};
}

inline void Lines::add_bytes(Address first, std::uint64_t bytes) {
  const Address last = first + bytes - 1;
  std::uint32_t from = word_in_line(first);
  for (std::uint64_t line = first / cache_line_bytes; line != last / cache_line_bytes; ++line, from = 0) {
    add(line, ~0U << from);
  }
  add(last / cache_line_bytes, bit_range(from, word_in_line(last)));
}

Lines::Lines(const MemoryAccess& access, LaneMask lanes, std::uint32_t bytes) {
  if (lanes == 0) return;
  const std::uint32_t first = std::countr_zero(lanes);
  const bool unbroken = ((lanes >> first) & ((lanes >> first) + 1)) == 0;
  if (access.is_regular() && (access.stride == 0 || (unbroken && access.stride == bytes))) {
    add_bytes(access.address(first), (std::bit_width(lanes) - 1 - first) * access.stride + bytes);
    return;
  }
  // Accesses are aligned, so each lane stays in one line, which is usually its neighbour's.
  const std::uint32_t lane_words = bit_range(0, std::min(bytes - 1, cache_line_bytes - 1) / word_bytes);
  Touch run{access.address(first) / cache_line_bytes, 0};
  each_bit(lanes, [&](std::uint32_t lane) {
    const Address address = access.address(lane);
    if (address / cache_line_bytes != run.line) {
      add(run.line, run.words);
      run = {address / cache_line_bytes, 0};
    }
    run.words |= lane_words << word_in_line(address);
  });
  add(run.line, run.words);
}

Lines Lines::in_local_memory(const MemoryAccess& access) {
  constexpr std::uint32_t small_array = 64;  // words
  Lines lines;
  const auto add_words = [&](Address address, LaneMask lanes) {
    for (Address at = address; at < address + access.bytes; at += word_bytes) lines.add(at / word_bytes, lanes);
  };
  if (access.is_regular() && access.stride == 0) {
    add_words(access.base, access.lanes);
  } else if (access.offsets != nullptr && access.bytes == word_bytes && access.span / word_bytes < small_array) {
    std::array<LaneMask, small_array> lanes{};
    each_bit(access.lanes, [&](std::uint32_t lane) { lanes[access.offsets[lane] / word_bytes] |= 1U << lane; });
    for (std::uint32_t word = 0; word <= access.span / word_bytes; ++word) {
      lines.touches_[lines.size_] = {access.base / word_bytes + word, lanes[word]};
      lines.size_ += lanes[word] != 0 ? 1 : 0;
    }
  } else {
    each_bit(access.lanes, [&](std::uint32_t lane) { add_words(access.address(lane), 1U << lane); });
  }
  return lines;
}

Coverage::Coverage(const MemoryAccess& access) : lines(access) {
  std::uint32_t words = 0;
  for (const Touch& touch : lines.touches()) {
    sectors += count_sectors(touch.sectors());
    partial_sectors += count_sectors(touch.partial_sectors());
    words += count_bits(touch.words);
  }
  const std::uint32_t bytes = std::min(words * word_bytes, count_bits(access.lanes) * access.bytes);
  needed_sectors = (bytes + sector_bytes - 1) / sector_bytes;
  if (bytes < words * word_bytes) partial_sectors = sectors;
  passes = std::max(access.is_regular() ? (words + warp_size - 1) / warp_size : lines.passes(), access.bytes / 8);
}

// A pass serves 128 bytes' worth of lanes, so wide accesses go by half or quarter warps. Where the lanes pair up on
// their addresses, it serves twice as many.
Passes bank_passes(const MemoryAccess& access, std::uint32_t bytes) {
  if (access.is_regular() && (access.stride == 0 || bytes <= word_bytes))
    return {std::max(bytes / 8, 1U), std::max(bytes / 8, 1U)};
  if (bytes <= word_bytes) return {Lines(access, access.lanes, bytes).passes(), 1};
  const std::uint32_t group =
      std::max(cache_line_bytes / bytes, 1U) * (pairs_up(access, 1) || pairs_up(access, 2) ? 2 : 1);
  Passes passes;
  for (std::uint32_t first = 0; first < warp_size; first += group) {
    const LaneMask lanes = access.lanes & (all_lanes >> (warp_size - group) << first);
    passes.taken += Lines(access, lanes, bytes).passes();
    passes.needed += lanes != 0 ? 1 : 0;
  }
  return passes;
}

Contenders::Contenders(const MemoryAccess& access, bool aggregated) {
  each_bit(access.lanes, [&](std::uint32_t lane) {
    const Address address = access.address(lane);
    Line* line = std::ranges::find(lines_.data(), lines_.data() + size_, address / cache_line_bytes, &Line::line);
    if (line == lines_.data() + size_) lines_[size_++] = {address / cache_line_bytes, {}};
    std::uint8_t& lanes = line->lanes[word_in_line(address)];
    collisions_ += lanes != 0 ? 1 : 0;
    lanes = aggregated ? 1 : lanes + 1;
  });
}

std::uint32_t Contenders::Line::passes(std::uint32_t sector) const {
  return std::ranges::max(std::span(lanes).subspan(sector * words_per_sector, words_per_sector));
}

std::uint32_t Contenders::most() const {
  std::uint32_t most = 0;
  for (const Line& line : lines()) most = std::max(most, line.most());
  return most;
}

std::uint32_t Contenders::Line::most() const { return std::ranges::max(lanes); }

std::uint32_t Contenders::bank_passes() const {
  Line banks{};
  for (const Line& line : lines()) {
    for (std::uint32_t bank = 0; bank < warp_size; ++bank) banks.lanes[bank] += line.lanes[bank];
  }
  return banks.most();
}

}  // namespace warpgauge::counts
