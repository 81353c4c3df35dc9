#include "emulator/lanes/shuffle.hpp"

#include "emulator/lanes/lanewise.hpp"

namespace warpgauge::emulator {
namespace {

constexpr s32 lane_field = warp_size - 1;

// The lane to read. One whose source is out of range reads itself, and has 32 added to say so.
template <bool goes_up, class Pick>
void add_source(Rows& rows, std::string_view name, Pick /*pick*/) {
  rows.add(name, [](s32 lane, s32 distance, s32 limits) {
    const s32 section = limits >> 8 & lane_field, bound = (lane & section) | (limits & lane_field & ~section);
    const s32 source = Pick{}(lane, distance & lane_field, section);
    return (goes_up ? source >= bound : source <= bound) ? source : lane + s32{warp_size};
  });
}

void shuffle(const Op& op, Banks banks, Context& context) {
  alignas(slot_alignment) std::array<u32, 2 * warp_size> twice;
  const u32 *values = shared_values<u32>(context, banks, op.slots[1]), *sources = banks.at<u32>(op.slots[3]);
  copy_lanes(twice.data(), values);
  copy_lanes(twice.data() + warp_size, values);
  u32* results = banks.at<u32>(op.slots[0]);
  for_each_lane_unrolled(context.lanes, [&](u32 lane) { results[lane] = twice[sources[lane]]; });
}

}  // namespace

void add_shuffle_rows(Rows& rows) {
  add_source<true>(rows, "source.up", [](s32 lane, s32 distance, s32) { return lane - distance; });
  add_source<false>(rows, "source.down", [](s32 lane, s32 distance, s32) { return lane + distance; });
  add_source<false>(rows, "source.bfly", [](s32 lane, s32 distance, s32) { return lane ^ distance; });
  add_source<false>(rows, "source.idx",
                    [](s32 lane, s32 index, s32 section) { return (lane & section) | (index & ~section); });
}

Handlers shuffle_handlers() { return hot<shuffle>; }

}  // namespace warpgauge::emulator
