#pragma once

#include <array>

#include "emulator/op.hpp"

namespace warpgauge::emulator {

inline constexpr u32 octet = 8;  // lanes

// How the addresses in a register lie. It is worked out once for all the accesses that add a constant to the
// register, and lets each of them check its bounds with one comparison.
struct AddressShape {
  enum class Pattern : u8 {
    uniform,
    contiguous,         // all 32 lanes
    uniform_octets,     // each eight lanes are, or are all inactive: the rows of a two-dimensional block
    contiguous_octets,  // likewise
    scattered,
    far,  // too far apart for `offsets`
  };

  std::array<u32, warp_size> offsets;  // from `lowest`, and 0 for inactive lanes; not set for the first two patterns
  Address lowest;
  u64 span;         // the largest offset
  u32 offset_bits;  // of all offsets together, for the alignment
  u32 bytes;        // that each lane accesses
  Pattern pattern;
  bool is_run;  // the active lanes are contiguous, though others may be missing
  u64 serial;
  std::array<Address, warp_size> far_addresses;

  u32 offset(u32 lane) const {
    return pattern == Pattern::uniform ? 0 : pattern == Pattern::contiguous ? lane * bytes : offsets[lane];
  }
  Address address(u32 lane) const { return pattern == Pattern::far ? far_addresses[lane] : lowest + offset(lane); }
};

// A region as a kernel addresses it.
struct Mapping {
  Region region;
  Address window = 0;  // to take off for the observer, if the address was generic
  ptx::Space space = ptx::Space::generic;
};

// What one access in the code remembers. All zero at first.
struct Site {
  Address base = 0;      // that all threads of the block add to their addresses
  Mapping mapping;       // that it last fell in
  Address previous = 0;  // its last address, to guess the next from
};

enum class IndexKind : u8 { signed_word, unsigned_word, wide };

// From a slot of indices to an AddressShape. An address is Op::offset times an index; Op::flags is an access's bytes.
Handlers shape_handlers(IndexKind kind);

// Sets Site::base. The slots are the site and Op::flags terms; bit i of Op::offset says that term i is a signed word.
Handlers site_base_handlers();

}  // namespace warpgauge::emulator
