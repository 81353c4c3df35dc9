#include "emulator/lanes/shuffle.hpp"

#include "emulator/lanes/lanewise.hpp"

namespace warpgauge::emulator {
namespace {

template <ShuffleMode mode>
void shuffle(const Op& op, Banks banks, Context& context) {
  constexpr s32 lane_field = warp_size - 1;
  const s32 *distances = banks.at<s32>(op.slots[4]), *limits = banks.at<s32>(op.slots[5]);
  alignas(slot_alignment) std::array<u32, warp_size> sources, values;
  LaneMask in_range = 0;
  for (s32 lane = 0; lane <= lane_field; ++lane) {
    const s32 distance = distances[lane] & lane_field, section = limits[lane] >> 8 & lane_field;
    const s32 bound = (lane & section) | (limits[lane] & lane_field & ~section);
    const s32 source = mode == ShuffleMode::up          ? lane - distance
                       : mode == ShuffleMode::down      ? lane + distance
                       : mode == ShuffleMode::butterfly ? lane ^ distance
                                                        : (lane & section) | (distance & ~section);
    const bool is_valid = mode == ShuffleMode::up ? source >= bound : source <= bound;
    sources[lane] = is_valid ? source : lane;
    in_range |= lane_bits[lane] & -LaneMask{is_valid};
  }
  copy_lanes(values.data(), shared_values<u32>(context, banks, op.slots[2]));
  u32* results = banks.at<u32>(op.slots[0]);
  for (u32 lane = 0; lane < warp_size; ++lane) results[lane] = values[sources[lane]];
  *banks.at<LaneMask>(op.slots[1]) = in_range;
}

}  // namespace

Handlers shuffle_handlers(ShuffleMode mode) {
  using enum ShuffleMode;
  return std::array{hot<shuffle<up>>, hot<shuffle<down>>, hot<shuffle<butterfly>>,
                    hot<shuffle<index>>}[static_cast<std::size_t>(mode)];
}

}  // namespace warpgauge::emulator
