#include "emulator/lanes/address_shape.hpp"

#include <algorithm>

#include "emulator/run/state.hpp"

namespace warpgauge::emulator {
namespace {

using Pattern = AddressShape::Pattern;

constexpr u32 reach = 1U << 30;  // of offsets

// Eight lanes. Passed only by reference, since the targets would pass it by value in different ways.
using Octet = u32 __attribute__((vector_size(octet * sizeof(u32))));
constexpr u32 octets = warp_size / octet;
using Octets = std::array<Octet, octets>;
constexpr Octet ascending = {0, 1, 2, 3, 4, 5, 6, 7};

bool is_zero(const Octet& lanes) {
  using Quarters = u64 __attribute__((vector_size(sizeof(Octet))));
  const Quarters quarters = reinterpret_cast<Quarters>(lanes);
  const Quarters folded = quarters | __builtin_shufflevector(quarters, quarters, 2, 3, 0, 1);
  return (folded[0] | folded[1]) == 0;
}

// Leaves the combination of all lanes in every lane.
template <class Combine>
void spread(Octet& lanes, Combine combine) {
  combine(lanes, __builtin_shufflevector(lanes, lanes, 4, 5, 6, 7, 0, 1, 2, 3));
  combine(lanes, __builtin_shufflevector(lanes, lanes, 2, 3, 0, 1, 6, 7, 4, 5));
  combine(lanes, __builtin_shufflevector(lanes, lanes, 1, 0, 3, 2, 5, 4, 7, 6));
}

constexpr auto keep_lower = [](Octet& a, const Octet& b) { a = b < a ? b : a; };
constexpr auto keep_higher = [](Octet& a, const Octet& b) { a = b > a ? b : a; };
constexpr auto keep_either = [](Octet& a, const Octet& b) { a |= b; };

template <class Index>
bool has_stride(const Index* indices, u32 stride) {
  using Unsigned = std::make_unsigned_t<Index>;
  typedef Unsigned Vector __attribute__((vector_size(sizeof(Octet))));  // NOLINT(modernize-use-using)
  constexpr u32 length = sizeof(Vector) / sizeof(Index);
  Vector expected{}, differences{};
  for (u32 i = 0; i < length; ++i) expected[i] = i;
  expected = (stride == 1 ? expected : stride == 0 ? Vector{} : expected * stride) + Unsigned(indices[0]);
  for (u32 first = 0; first < warp_size; first += length, expected += length * stride) {
    differences |= *reinterpret_cast<const Vector*>(indices + first) ^ expected;
  }
  return is_zero(reinterpret_cast<Octet>(differences));
}

// Whether the active lanes' offsets rise by `stride` from `start(first lane of the octet)`.
template <class Start>
bool rises_by(const Octets& offsets, const Octets& active, u32 stride, Start start) {
  Octet differences{};
  for (u32 i = 0; i < octets; ++i) differences |= (offsets[i] ^ (ascending * stride + start(i))) & active[i];
  return is_zero(differences);
}

void classify(AddressShape& shape, const Octets& offsets, const Octets& active, LaneMask lanes) {
  const u32 first = first_lane(lanes), bytes = shape.bytes;
  shape.is_run = shape.span != 0 && shape.span == (std::bit_width(lanes) - 1 - first) * bytes &&
                 rises_by(offsets, active, bytes, [&](u32 i) { return (i * octet - first) * bytes; });
  shape.pattern = shape.span == 0 ? Pattern::uniform : Pattern::scattered;
  const bool is_whole_octets = (lanes & 0x0101'0101) * 0xFF == lanes;
  if (shape.span == 0 || !is_whole_octets) return;
  const u32 stride = shape.offsets[first + 1] - shape.offsets[first];
  if ((stride == 0 || stride == bytes) &&
      rises_by(offsets, active, stride, [&](u32 i) { return shape.offsets[i * octet]; })) {
    shape.pattern = stride == 0 ? Pattern::uniform_octets : Pattern::contiguous_octets;
  }
}

// The indices as unsigned words that count from `origin`. False if the active ones do not fit.
template <class Index>
bool to_distances(const Index* indices, const Octets& active, LaneMask lanes, Octets& distances, Address& origin) {
  const auto* words = reinterpret_cast<const Octet*>(indices);
  if constexpr (sizeof(Index) == sizeof(u32)) {
    origin = static_cast<Address>(s64{std::numeric_limits<Index>::min()});
    for (u32 i = 0; i < octets; ++i) distances[i] = words[i] - u32(origin);
    return true;
  } else {
    using Quarters = u64 __attribute__((vector_size(sizeof(Octet))));
    origin = indices[first_lane(lanes)] - reach;
    Octet too_far{};
    for (u32 i = 0; i < octets; ++i) {
      const auto low = reinterpret_cast<Octet>(reinterpret_cast<Quarters>(words[2 * i]) - origin);
      const auto high = reinterpret_cast<Octet>(reinterpret_cast<Quarters>(words[2 * i + 1]) - origin);
      distances[i] = __builtin_shufflevector(low, high, 0, 2, 4, 6, 8, 10, 12, 14);
      too_far |= __builtin_shufflevector(low, high, 1, 3, 5, 7, 9, 11, 13, 15) & active[i];
    }
    return is_zero(too_far);
  }
}

template <class Index>
void analyse_irregular(AddressShape& shape, const Index* indices, u32 scale, LaneMask lanes) {
  Octets active, distances;
  for (u32 i = 0; i < octets; ++i)
    active[i] = reinterpret_cast<Octet>((reinterpret_cast<const Octet*>(lane_bits.data())[i] & lanes) != 0);
  Address origin = 0;
  const bool fits = to_distances(indices, active, lanes, distances, origin);
  Octet lowest = ~Octet{}, highest{}, bits{};
  for (u32 i = 0; i < octets; ++i) {
    keep_lower(lowest, distances[i] | ~active[i]);
    keep_higher(highest, distances[i] & active[i]);
  }
  spread(lowest, keep_lower);
  spread(highest, keep_higher);
  shape.lowest = (origin + lowest[0]) * scale;
  shape.span = u64{highest[0] - lowest[0]} * scale;
  if (!fits || shape.span >= reach) {
    shape.pattern = Pattern::far;
    shape.span = ~u64{0} / 2;
    for (u32 lane = 0; lane < warp_size; ++lane)
      shape.far_addresses[lane] = static_cast<Address>(indices[lane]) * scale;
    return;
  }
  auto& offsets = *reinterpret_cast<Octets*>(shape.offsets.data());
  for (u32 i = 0; i < octets; ++i) bits |= offsets[i] = (distances[i] - lowest) * scale & active[i];
  spread(bits, keep_either);
  shape.offset_bits = bits[0];
  classify(shape, offsets, active, lanes);
}

template <class Index>
void analyse(const Op& op, Banks banks, Context& context) {
  AddressShape& shape = *banks.at<AddressShape>(op.slots[0]);
  const Index* indices = banks.at<Index>(op.slots[1]);
  const u32 scale = op.offset, bytes = op.flags;
  const auto first = static_cast<Address>(indices[0]);
  const u64 stride = static_cast<Address>(indices[1]) - first,
            whole_way = static_cast<Address>(indices[warp_size - 1]) - first;
  shape.bytes = bytes;
  shape.serial = ++context.shapes_analysed;
  const bool may_be_contiguous = stride <= bytes && stride * scale == bytes && context.lanes == all_lanes;
  if ((stride != 0 && !may_be_contiguous) || whole_way != (warp_size - 1) * stride || !has_stride(indices, stride)) {
    return analyse_irregular(shape, indices, scale, context.lanes);
  }
  shape.lowest = first * scale;
  shape.span = whole_way * scale;
  shape.offset_bits = 0;
  shape.pattern = stride == 0 ? Pattern::uniform : Pattern::contiguous;
  shape.is_run = stride != 0;
}

void set_site_base(const Op& op, Banks banks, Context& /*context*/) {
  Address base = 0;
  for (u32 i = 0; i < op.flags; ++i) {
    const Slot term = op.slots[i + 1];
    base += (op.offset >> i & 1) != 0 ? static_cast<Address>(*banks.at<s32>(term)) : *banks.at<Address>(term);
  }
  banks.at<Site>(op.slots[0])->base = base;
}

}  // namespace

Handlers shape_handlers(IndexKind kind) {
  return kind == IndexKind::wide          ? hot<analyse<u64>>
         : kind == IndexKind::signed_word ? hot<analyse<s32>>
                                          : hot<analyse<u32>>;
}

Handlers site_base_handlers() { return hot<set_site_base>; }

}  // namespace warpgauge::emulator
