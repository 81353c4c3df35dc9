#pragma once

// What one warp's access asks of the hardware.

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

#include "emulator/observer.hpp"
#include "record/counts.hpp"

namespace warpgauge::counts {

inline constexpr std::uint32_t word_bytes = 4;

// The baseline x86-64 has no instruction for std::popcount, and calls a function.
constexpr std::uint32_t count_bits(std::uint32_t bits) {
  bits -= (bits >> 1) & 0x55555555;
  bits = (bits & 0x33333333) + ((bits >> 2) & 0x33333333);
  return (((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101) >> 24;
}

// The same for four bits.
constexpr std::uint32_t count_sectors(std::uint32_t bits) { return (0x4332322132212110 >> 4 * bits) & 0xF; }

template <class Visit>
void each_bit(std::uint32_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<std::uint32_t>(std::countr_zero(bits)));
}

// The words of one 128-byte line. In shared memory, bit b is a word of bank b.
struct Touch {
  std::uint64_t line;
  std::uint32_t words;

  // One bit a sector.
  std::uint32_t sectors() const { return nonzero_bytes(words); }
  std::uint32_t partial_sectors() const { return sectors() & nonzero_bytes(~words); }

 private:
  static std::uint32_t nonzero_bytes(std::uint32_t bits) {
    const std::uint32_t tops = (bits | ((bits & 0x7F7F7F7F) + 0x7F7F7F7F)) & 0x80808080;
    return (tops * 0x00204081) >> 28;
  }
};

// The distinct lines of a request.
class Lines {
 public:
  // Of global or shared memory, for these lanes if each takes this many bytes.
  Lines(const emulator::MemoryAccess& access, emulator::LaneMask lanes, std::uint32_t bytes);
  explicit Lines(const emulator::MemoryAccess& access) : Lines(access, access.lanes, access.bytes) {}

  static Lines in_local_memory(const emulator::MemoryAccess& access);

  std::span<const Touch> touches() const { return {touches_.data(), size_}; }

  // The most words in any one bank.
  std::uint32_t passes() const;

 private:
  Lines() = default;
  void add_bytes(emulator::Address first, std::uint64_t bytes);
  void add(std::uint64_t line, std::uint32_t words);

  std::array<Touch, 4 * warp_size> touches_;  // left uninitialised: this is made for every access
  std::uint32_t size_ = 0;
  std::uint64_t filter_ = 0;  // a bit for the hash of each line so far
};

// What a request for global memory covers.
struct Coverage {
  explicit Coverage(const emulator::MemoryAccess& access);

  Lines lines;
  std::uint32_t sectors = 0, needed_sectors = 0, partial_sectors = 0, passes = 0;
};

struct Passes {
  std::uint32_t taken = 0, needed = 0;
};

// Through shared memory's banks, if each lane takes this many bytes.
Passes bank_passes(const emulator::MemoryAccess& access, std::uint32_t bytes);

// An instruction's irregular pattern is usually the same from warp to warp, so its last result is worth keeping.
template <class Result>
class Memo {
 public:
  // `analyse` sees the access moved down to the first `period` bytes.
  template <class Analyse>
  const Result& of(const emulator::MemoryAccess& access, std::uint32_t period, Analyse analyse) {
    const std::uint32_t phase = access.base % period;
    if (access.lanes != lanes_ || phase != phase_ ||
        std::memcmp(access.offsets, offsets_.data(), sizeof offsets_) != 0) {
      lanes_ = access.lanes;
      phase_ = phase;
      std::memcpy(offsets_.data(), access.offsets, sizeof offsets_);
      emulator::MemoryAccess moved = access;
      moved.base = phase;
      analyse(moved, result_);
    }
    return *result_;
  }

 private:
  emulator::LaneMask lanes_ = 0;
  std::uint32_t phase_ = 0;
  std::array<std::uint32_t, warp_size> offsets_{};
  std::optional<Result> result_;
};

// An atomic's lanes, by address.
class Contenders {
 public:
  struct Line {
    std::uint64_t line;
    std::array<std::uint8_t, warp_size> lanes;  // for each word

    std::uint32_t passes(std::uint32_t sector) const;  // one for every lane on its most contended word
    std::uint32_t most() const;
  };

  // If `aggregated`, the lanes with one address count as one.
  Contenders(const emulator::MemoryAccess& access, bool aggregated);

  std::span<const Line> lines() const { return {lines_.data(), size_}; }
  std::uint32_t collisions() const { return collisions_; }
  std::uint32_t bank_passes() const;
  std::uint32_t most() const;  // lanes on one address

 private:
  std::array<Line, warp_size> lines_;
  std::uint32_t size_ = 0, collisions_ = 0;
};

}  // namespace warpgauge::counts
