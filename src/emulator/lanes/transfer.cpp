#include "emulator/lanes/transfer.hpp"

#include <cstring>

#include "base/error.hpp"
#include "emulator/lanes/lanewise.hpp"
#include "emulator/run/memory.hpp"

namespace warpgauge::emulator {
namespace {

using Pattern = AddressShape::Pattern;

// Moves `count` elements for each lane between memory and as many slots.
template <class T, u32 count, AccessKind kind>
class Transfer {
 public:
  static constexpr u32 bytes = sizeof(T) * count;

  static void run(const Op& op, Banks banks, Context& context) {
    const AddressShape& shape = *banks.at<AddressShape>(op.slots[count]);
    const Site& site = *banks.at<Site>(op.slots[count + 1]);
    const Address lowest = shape.lowest + op.offset;
    if (!site.region.holds(lowest, shape.span + bytes) || (lowest | shape.offset_bits) % bytes != 0) {
      return run_lane_by_lane(op, banks, context);
    }
    if (context.observer && is_reported(op.flags))
      report(context, op.instruction, kind, site.space, lowest - site.window, shape);
    Transfer(op, banks).move(site.region.host + (lowest - site.region.address), shape, context.lanes);
  }

  [[gnu::noinline]] static void run_lane_by_lane(const Op& op, Banks banks, Context& context) {
    const LanePointers pointers =
        locate(context, op, kind, *banks.at<AddressShape>(op.slots[count]), banks.at<Site>(op.slots[count + 1]));
    const Transfer transfer(op, banks);
    for_each_lane(context.lanes, [&](u32 lane) { transfer.move_indivisibly(lane, pointers[lane]); });
  }

 private:
  Transfer(const Op& op, Banks banks) {
    for (u32 i = 0; i < count; ++i) slots_[i] = banks.at<Stored<T>>(op.slots[i]);
  }

  void move_one(u32 lane, std::byte* memory) const {
    T* elements = reinterpret_cast<T*>(memory);
    for (u32 i = 0; i < count; ++i) {
      if constexpr (kind == AccessKind::load) {
        slots_[i][lane] = elements[i];
      } else {
        elements[i] = static_cast<T>(slots_[i][lane]);
      }
    }
  }

  void move_indivisibly(u32 lane, std::byte* memory) const {
    if constexpr (count == 1 || bytes > 16) {
      move_one(lane, memory);
    } else {
      typedef T Whole __attribute__((vector_size(bytes)));  // NOLINT(modernize-use-using): `using` drops the attribute
      Whole whole{};
      if (kind == AccessKind::load) whole = *reinterpret_cast<volatile Whole*>(memory);
      move_one(lane, reinterpret_cast<std::byte*>(&whole));
      if (kind == AccessKind::store) *reinterpret_cast<volatile Whole*>(memory) = whole;
    }
  }

  template <u32 length, u32 stride>
  void move_run(u32 first, std::byte* memory) const {
    std::array<T, count> same{};
    if constexpr (stride == 0) memory = static_cast<std::byte*>(std::memcpy(same.data(), memory, bytes));
#pragma GCC ivdep
#pragma GCC unroll 4
    for (std::size_t i = 0; i < length; ++i) move_one(first + i, memory + i * stride);
  }

  // A load may fill inactive lanes with anything.
  void move(std::byte* lowest, const AddressShape& shape, LaneMask lanes) const {
    constexpr bool is_load = kind == AccessKind::load;
    if (shape.pattern == Pattern::contiguous) return move_run<warp_size, bytes>(0, lowest);
    if (shape.pattern == Pattern::uniform)
      return is_load ? move_run<warp_size, 0>(0, lowest) : move_one(first_lane(lanes), lowest);
    if (shape.pattern == Pattern::contiguous_octets) {
      for (u32 first = 0; first < warp_size; first += octet) {
        if ((lanes >> first & 1) != 0) move_run<octet, bytes>(first, lowest + shape.offsets[first]);
      }
    } else if (is_load && shape.pattern == Pattern::uniform_octets) {
      for (u32 first = 0; first < warp_size; first += octet) move_run<octet, 0>(first, lowest + shape.offsets[first]);
    } else if (lanes == all_lanes) {
#pragma GCC unroll 8
      for (u32 lane = 0; lane < warp_size; ++lane) move_one(lane, lowest + shape.offsets[lane]);
    } else {
      for_each_lane(lanes, [&](u32 lane) { move_one(lane, lowest + shape.offsets[lane]); });
    }
  }

  std::array<Stored<T>*, count> slots_;
};

template <class T, u32 count, AccessKind kind>
Handlers handlers_for(bool is_indivisible) {
  using Moves = Transfer<T, count, kind>;
  if constexpr (count > 1) {
    if (is_indivisible) return cold<Moves::run_lane_by_lane>;
  }
  if constexpr (count == 1 || sizeof(T) == 4 || (sizeof(T) == 8 && count == 2)) {
    return hot<Moves::run>;
  } else {
    return cold<Moves::run>;
  }
}

template <class T, AccessKind kind>
Handlers handlers_for(u32 count, bool is_indivisible) {
  if (count == 1) return handlers_for<T, 1, kind>(is_indivisible);
  if (count == 2) return handlers_for<T, 2, kind>(is_indivisible);
  if (count == 4) return handlers_for<T, 4, kind>(is_indivisible);
  throw Error("it moves {} elements at once", count);
}

template <AccessKind kind>
Handlers handlers_for(u32 element_bytes, u32 count, bool is_indivisible) {
  switch (element_bytes) {
    case 1: return handlers_for<u8, kind>(count, is_indivisible);
    case 2: return handlers_for<u16, kind>(count, is_indivisible);
    case 4: return handlers_for<u32, kind>(count, is_indivisible);
    case 8: return handlers_for<u64, kind>(count, is_indivisible);
    default: throw Error("its type cannot be in memory");
  }
}

}  // namespace

Handlers load_handlers(u32 element_bytes, u32 count, bool is_indivisible) {
  return handlers_for<AccessKind::load>(element_bytes, count, is_indivisible);
}

Handlers store_handlers(u32 element_bytes, u32 count, bool is_indivisible) {
  return handlers_for<AccessKind::store>(element_bytes, count, is_indivisible);
}

}  // namespace warpgauge::emulator
