#pragma once

#include <array>

#include "emulator/lanes/address_shape.hpp"
#include "emulator/run/state.hpp"

// From a kernel's addresses to the host's memory.
namespace warpgauge::emulator {

// Op::flags of an access.
inline constexpr u32 unreported_flag = 0x100;
constexpr u32 access_flags(ptx::Space space, bool reported) { return u32(space) | (reported ? 0 : unreported_flag); }
constexpr bool is_reported(u32 flags) { return (flags & unreported_flag) == 0; }
constexpr ptx::Space space_of(u32 flags) { return ptx::Space(flags % unreported_flag); }

using LanePointers = std::array<std::byte*, warp_size>;

// Where each active lane's bytes are, at the shape's addresses plus Op::offset. Tells the observer, notes faults and
// remembers the region in `site`. A lane that is out of bounds gets zeros to read or a place to write that nobody
// reads.
LanePointers locate(Context& context, const Op& op, AccessKind kind, const AddressShape& shape, Site* site);

// The same for only some of the active lanes.
LanePointers locate_some(Context& context, const Op& op, AccessKind kind, const AddressShape& shape, Site* site,
                         LaneMask lanes);

// One thread's bytes, unobserved. Anything out of bounds ends the launch.
std::byte* locate_bytes(Context& context, InstructionId instruction, u32 lane, AccessKind kind, ptx::Space space,
                        Address address, u32 bytes);

// Tells the observer of an access that lies whole in one region. `lowest` is the shape's, in that space.
inline void report(Context& context, InstructionId instruction, AccessKind kind, ptx::Space space, Address lowest,
                   const AddressShape& shape) {
  MemoryAccess access{instruction, space, kind, context.warp->index, context.lanes, shape.bytes, lowest};
  if (shape.is_run) {
    access.stride = shape.bytes;
    access.base -= first_lane(context.lanes) * shape.bytes;
  } else if (shape.pattern != AddressShape::Pattern::uniform) {
    access.offsets = shape.offsets.data();
    access.span = shape.span;
    access.pattern = shape.serial;
  }
  leave_wide_vectors();
  context.observer->on_access(context.block->info, access);
}

}  // namespace warpgauge::emulator
