#include "emulator/lanes/address_shape.hpp"

#include <algorithm>

#include "emulator/run/state.hpp"

namespace warpgauge::emulator {
namespace {

using Pattern = AddressShape::Pattern;

constexpr u32 reach = 1U << 30;  // of offsets, either way from the first lane

// A 32-bit address is signed, so that adding the instruction's offset to it wraps as it does on the GPU.
template <class T>
Address widen(T address) {
  return static_cast<Address>(static_cast<std::make_signed_t<T>>(address));
}

template <class T>
bool has_stride(const T* addresses, T stride) {
  T differences = 0, expected = addresses[0];
  for (u32 lane = 0; lane < warp_size; ++lane, expected += stride) differences |= addresses[lane] ^ expected;
  return differences == 0;
}

bool is_whole_octets(LaneMask lanes) { return (lanes & 0x0101'0101) * 0xFF == lanes; }

// Whether, within each octet, the offsets rise by `stride`.
bool octets_have_stride(const AddressShape& shape, const u32* active, u32 stride) {
  using Octet = u32 __attribute__((vector_size(octet * sizeof(u32)), aligned(sizeof(u32))));
  const Octet steps = Octet{0, 1, 2, 3, 4, 5, 6, 7} * stride;
  Octet differences{};
  for (u32 first = 0; first < warp_size; first += octet) {
    const Octet offsets = *reinterpret_cast<const Octet*>(&shape.offsets[first]);
    differences |= (offsets ^ (steps + offsets[0])) & *reinterpret_cast<const Octet*>(active + first);
  }
  using Quarters = u64 __attribute__((vector_size(sizeof(Octet))));
  const auto quarters = reinterpret_cast<Quarters>(differences);
  return (quarters[0] | quarters[1] | quarters[2] | quarters[3]) == 0;
}

Pattern classify(const AddressShape& shape, const u32* active, LaneMask lanes) {
  if (shape.span == 0) return Pattern::uniform;
  if (!is_whole_octets(lanes)) return Pattern::scattered;
  const u32 first = first_lane(lanes), stride = shape.offsets[first + 1] - shape.offsets[first];
  if ((stride != 0 && stride != shape.bytes) || !octets_have_stride(shape, active, stride)) return Pattern::scattered;
  return stride == 0 ? Pattern::uniform_octets : Pattern::contiguous_octets;
}

bool is_run(const AddressShape& shape, const u32* active, LaneMask lanes) {
  const u32 first = first_lane(lanes);
  if (lanes == all_lanes || shape.span != (std::bit_width(lanes) - 1 - first) * shape.bytes) return false;
  u32 differences = 0, expected = -first * shape.bytes;
  for (u32 lane = 0; lane < warp_size; ++lane, expected += shape.bytes)
    differences |= (shape.offsets[lane] ^ expected) & active[lane];
  return differences == 0;
}

template <class T>
void analyse_irregular(AddressShape& shape, const T* addresses, LaneMask lanes) {
  const T origin = addresses[first_lane(lanes)] - reach;
  alignas(slot_alignment) std::array<u32, warp_size> active, distances;
  u32 out_of_reach = 0, lowest = ~0U, highest = 0;
  for (u32 lane = 0; lane < warp_size; ++lane) {
    const T distance = addresses[lane] - origin;
    active[lane] = (lanes & lane_bits[lane]) != 0 ? ~0U : 0;
    distances[lane] = u32(distance);
    out_of_reach |= (u32(u64{distance} >> 32) | u32(distance) / (2 * reach)) & active[lane];
    lowest = std::min(lowest, u32(distance) | ~active[lane]);
    highest = std::max(highest, u32(distance) & active[lane]);
  }
  if (out_of_reach != 0) {
    shape.pattern = Pattern::far;
    shape.span = ~u64{0} / 2;
    for (u32 lane = 0; lane < warp_size; ++lane) shape.far_addresses[lane] = widen(addresses[lane]);
    return;
  }
  u32 offset_bits = 0;
  for (u32 lane = 0; lane < warp_size; ++lane)
    offset_bits |= shape.offsets[lane] = (distances[lane] - lowest) & active[lane];
  shape.lowest = widen(T(origin + lowest));
  shape.span = highest - lowest;
  shape.offset_bits = offset_bits;
  shape.pattern = classify(shape, active.data(), lanes);
  shape.is_run = is_run(shape, active.data(), lanes);
}

template <class T>
void analyse(const Op& op, Banks banks, Context& context) {
  AddressShape& shape = *banks.at<AddressShape>(op.slots[0]);
  const T* addresses = banks.at<T>(op.slots[1]);
  const T stride = addresses[1] - addresses[0];
  shape.bytes = op.flags;
  shape.serial = ++context.shapes_analysed;
  const bool may_be_regular =
      (stride == 0 || stride == op.flags) && addresses[warp_size - 1] - addresses[0] == (warp_size - 1) * stride;
  if (!may_be_regular || (stride != 0 && context.lanes != all_lanes) || !has_stride(addresses, stride)) {
    return analyse_irregular(shape, addresses, context.lanes);
  }
  shape.lowest = widen(addresses[0]);
  shape.span = (warp_size - 1) * stride;
  shape.offset_bits = 0;
  shape.pattern = stride == 0 ? Pattern::uniform : Pattern::contiguous;
  shape.is_run = stride != 0;
}

}  // namespace

Handlers shape_handlers(Width width) { return width == Width::wide ? hot<analyse<u64>> : hot<analyse<u32>>; }

}  // namespace warpgauge::emulator
