#include "emulator/lanes/transfer.hpp"

#include <cstring>

#include "base/error.hpp"
#include "emulator/lanes/lanewise.hpp"
#include "emulator/run/memory.hpp"

namespace warpgauge::emulator {
namespace {

using Pattern = AddressShape::Pattern;

constexpr u32 cache_line = 64;

// A GPU hides the wait for memory behind other warps. Here a warp runs alone, often in long strides that the CPU does
// not follow. So fetch what this access will want a few steps on, and what its neighbours beyond this row will.
void prefetch_ahead(const std::byte* host, Address lowest, u32 row_bytes, Site& site) {
  constexpr s64 steps_ahead = 4;
  const auto here = reinterpret_cast<std::uintptr_t>(host);
  const u64 step = lowest - std::exchange(site.previous, lowest);
  for (u32 line = 0; line < row_bytes; line += cache_line) {
    __builtin_prefetch(reinterpret_cast<const void*>(here + steps_ahead * step + line));
    __builtin_prefetch(reinterpret_cast<const void*>(here + 2 * row_bytes + line), 0, 2);
  }
}

// Moves `count` elements for each lane between memory and as many slots.
template <class T, u32 count, AccessKind kind>
class Transfer {
 public:
  static constexpr u32 bytes = sizeof(T) * count;

  static void run(const Op& op, Banks banks, Context& context) {
    const AddressShape& shape = *banks.at<AddressShape>(op.slots[count]);
    Site& site = *banks.at<Site>(op.slots[count + 1]);
    const auto& [region, window, space] = site.mapping;
    const Address lowest = site.base + shape.lowest + op.offset;
    if (!fits(region, lowest, shape)) return run_lane_by_lane(op, banks, context);
    std::byte* const host = region.host + (lowest - region.address);
    if (space == ptx::Space::global && shape.pattern != Pattern::uniform)
      prefetch_ahead(host, lowest, warp_size * bytes, site);
    Transfer(op, banks).move(host, shape, context.lanes);
    if (context.observer && is_reported(op.flags)) report(context, op.instruction, kind, space, lowest - window, shape);
  }

  static void run_in_stack(const Op& op, Banks banks, Context& context) {
    const AddressShape& shape = *banks.at<AddressShape>(op.slots[count]);
    const Address lowest = banks.at<Site>(op.slots[count + 1])->base + shape.lowest + op.offset;
    if (!fits({0, context.launch.code.stack_bytes}, lowest, shape) || shape.pattern == Pattern::contiguous)
      return run_lane_by_lane(op, banks, context);
    std::byte* const first = context.warp->storage->local.data() + lowest;
    const std::size_t stride = context.launch.stack_stride();
    const Transfer transfer(op, banks);
    if (shape.pattern == Pattern::uniform) {
      transfer.move_each(context.lanes, [&](u32 lane) { return first + lane * stride; });
    } else {
      transfer.move_each(context.lanes, [&](u32 lane) { return first + lane * stride + shape.offsets[lane]; });
    }
    if (context.observer && is_reported(op.flags))
      report(context, op.instruction, kind, ptx::Space::local, lowest, shape);
  }

  [[gnu::noinline]] static void run_lane_by_lane(const Op& op, Banks banks, Context& context) {
    leave_wide_vectors();
    const LanePointers pointers =
        locate(context, op, kind, *banks.at<AddressShape>(op.slots[count]), banks.at<Site>(op.slots[count + 1]));
    const Transfer transfer(op, banks);
    for_each_lane(context.lanes, [&](u32 lane) { transfer.move_indivisibly(lane, pointers[lane]); });
  }

 private:
  Transfer(const Op& op, Banks banks) {
    for (u32 i = 0; i < count; ++i) slots_[i] = banks.at<Stored<T>>(op.slots[i]);
  }

  static bool fits(const Region& region, Address lowest, const AddressShape& shape) {
    return region.holds(lowest, shape.span + bytes) && (lowest | shape.offset_bits) % bytes == 0;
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
    if constexpr (count == 1 && stride != 0 && std::is_same_v<T, Stored<T>>) {
      T *lanes = slots_[0] + first, *elements = reinterpret_cast<T*>(memory);
      return kind == AccessKind::load ? copy_lanes<length>(lanes, elements) : copy_lanes<length>(elements, lanes);
    }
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
    } else {
      move_each(lanes, [&](u32 lane) { return lowest + shape.offsets[lane]; });
    }
  }

  template <class Place>
  void move_each(LaneMask lanes, Place place) const {
    for_each_lane_unrolled(lanes, [&](u32 lane) { move_one(lane, place(lane)); });
  }

  std::array<Stored<T>*, count> slots_;
};

template <class T, u32 count, AccessKind kind>
Handlers handlers_for(const TransferForm& form) {
  using Moves = Transfer<T, count, kind>;
  if constexpr (count > 1) {
    if (form.is_indivisible) return cold<Moves::run_lane_by_lane>;
  }
  if (form.space == ptx::Space::local) return cold<Moves::run_in_stack>;
  if constexpr (count == 1 || sizeof(T) == 4 || (sizeof(T) == 8 && count == 2)) {
    return hot<Moves::run>;
  } else {
    return cold<Moves::run>;
  }
}

template <class T, AccessKind kind>
Handlers handlers_for(const TransferForm& form) {
  if (form.count == 1) return handlers_for<T, 1, kind>(form);
  if (form.count == 2) return handlers_for<T, 2, kind>(form);
  if (form.count == 4) return handlers_for<T, 4, kind>(form);
  throw Error("it moves {} elements at once", form.count);
}

template <AccessKind kind>
Handlers handlers_for(const TransferForm& form) {
  switch (form.element_bytes) {
    case 1: return handlers_for<u8, kind>(form);
    case 2: return handlers_for<u16, kind>(form);
    case 4: return handlers_for<u32, kind>(form);
    case 8: return handlers_for<u64, kind>(form);
    default: throw Error("its type cannot be in memory");
  }
}

}  // namespace

Handlers load_handlers(const TransferForm& form) { return handlers_for<AccessKind::load>(form); }

Handlers store_handlers(const TransferForm& form) { return handlers_for<AccessKind::store>(form); }

}  // namespace warpgauge::emulator
