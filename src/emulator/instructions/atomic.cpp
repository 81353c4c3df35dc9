#include <atomic>
#include <cmath>
#include <mutex>

#include "base/error.hpp"
#include "emulator/instructions/families.hpp"
#include "emulator/instructions/memory.hpp"
#include "emulator/lanes/lanewise.hpp"
#include "emulator/lanes/narrow_float.hpp"
#include "emulator/run/memory.hpp"

namespace warpgauge::emulator {
namespace {

// Applies the lanes' updates in order. Neighbouring lanes at one address share a single compare-and-swap.
// Slots: the old value, two operands, the shape and the site.
template <class T, class Update>
void update_at(const LanePointers& pointers, const Op& op, Banks banks, Context& context) {
  const Lanes<T> a(banks, op.slots[1]), b(banks, op.slots[2]);
  std::array<Stored<T>, warp_size> before{};
  const auto apply = [&](T value, u32 lane) -> T {
    before[lane] = value;
    return Update{}(value, a[lane], b[lane]);
  };
  if (space_of(op.flags) == Space::shared) {
    for_each_lane(context.lanes, [&](u32 lane) {
      *reinterpret_cast<T*>(pointers[lane]) = apply(*reinterpret_cast<T*>(pointers[lane]), lane);
    });
  } else {
    for (LaneMask left = context.lanes; left != 0;) {
      std::byte* const pointer = pointers[first_lane(left)];
      const std::atomic_ref cell(*reinterpret_cast<T*>(pointer));
      T seen = cell.load(std::memory_order_relaxed), value;
      LaneMask rest = 0;
      do {
        value = seen;
        for (rest = left; rest != 0 && pointers[first_lane(rest)] == pointer; rest &= rest - 1)
          value = apply(value, first_lane(rest));
      } while (!cell.compare_exchange_weak(seen, value));
      left = rest;
      if (pointer == context.zeros.data()) context.zeros = {};
    }
  }
  copy_lanes(banks.at<Stored<T>>(op.slots[0]), before.data());
}

LanePointers locate_atomic(const Op& op, Banks banks, Context& context) {
  return locate(context, op, AccessKind::atomic, *banks.at<AddressShape>(op.slots[3]), banks.at<Site>(op.slots[4]));
}

template <class T, class Update>
void update_atomically(const Op& op, Banks banks, Context& context) {
  update_at<T, Update>(locate_atomic(op, banks, context), op, banks, context);
}

constexpr auto sum = [](auto old, auto a, auto) { return old + a; };

// An addition whose old value nobody reads.
template <class T>
void add_blindly(const Op& op, Banks banks, Context& context) {
  context.is_summing = true;
  const LanePointers pointers = locate_atomic(op, banks, context);
  context.is_summing = false;
  const AddressShape& shape = *banks.at<AddressShape>(op.slots[3]);
  const Site& site = *banks.at<Site>(op.slots[4]);
  const Region& region = site.mapping.region;
  const bool is_in_one_allocation =
      site.mapping.space == Space::global && region.holds(site.base + shape.lowest + op.offset, shape.span + sizeof(T));
  if (!is_in_one_allocation || !context.launch.code.defers_sums() || !context.pending_sums.may_defer(region)) {
    return update_at<T, decltype(sum)>(pointers, op, banks, context);
  }
  const T* amounts = banks.at<T>(op.slots[1]);
  for_each_lane(context.lanes, [&](u32 lane) { context.pending_sums.add(pointers[lane], amounts[lane]); });
}

// Slots, two for each value: the old, the new, and the one expected; then the shape and the site. The write is one
// instruction, so a load that takes no lock still sees all of it or none.
template <bool compares>
void swap_128_bits(const Op& op, Banks banks, Context& context) {
  using Whole = u64 __attribute__((vector_size(2 * sizeof(u64))));
  static std::mutex mutex;
  const Slot* slots = context.all_slots(op);
  const LanePointers pointers =
      locate(context, op, AccessKind::atomic, *banks.at<AddressShape>(slots[6]), banks.at<Site>(slots[7]));
  const std::scoped_lock lock(mutex);
  for_each_lane(context.lanes, [&](u32 lane) {
    const auto half = [&](u32 slot) -> u64& { return banks.at<u64>(slots[slot])[lane]; };
    volatile Whole* cell = reinterpret_cast<Whole*>(pointers[lane]);
    const Whole old = *cell;
    if (!compares || (old[0] == half(4) && old[1] == half(5))) *cell = Whole{half(2), half(3)};
    half(0) = old[0];
    half(1) = old[1];
  });
}

void lower_wide_swap(Builder& builder) {
  const bool compares = builder.has("cas");
  std::vector<Value> inputs;
  for (const std::size_t index : {compares ? 3 : 2, 2}) {
    for (const Operand& half : builder.parts(builder.operand(index))) inputs.push_back(builder.read(half, Type::b64));
  }
  if (inputs.size() != 4 || !(compares || builder.has("exch"))) throw Error("it has no such form");
  const Pointer pointer = builder.pointer(builder.operand(1), builder.instruction().space);
  Step step = access_step(builder, compares ? cold<swap_128_bits<true>> : cold<swap_128_bits<false>>, pointer,
                          size_of(Type::b128), inputs);
  step.outputs = {builder.fresh(Width::wide), builder.fresh(Width::wide)};
  builder.add(step);
  watch_for_spinning(builder, pointer.base, step.outputs[0]);
  builder.write_each(builder.operand(0), step.outputs, Type::b64);
}

float flushed(float value) {
  return std::abs(value) < std::numeric_limits<float>::min() ? std::copysign(0.0F, value) : value;
}

template <class Format>
u32 add_narrow(u32 a, u32 b) {
  return Format::narrow(Format::widen(a) + Format::widen(b));
}

template <class Format>
u32 add_narrow_pair(u32 a, u32 b) {
  return add_narrow<Format>(a, b) | add_narrow<Format>(a >> 16, b >> 16) << 16;
}

struct AtomicRow {
  std::string_view operation;
  Type type;
  Handlers handlers;
};

template <class T, class Update>
constexpr AtomicRow row(std::string_view operation, Type type, Update /*update*/) {
  return {operation, type, cold<update_atomically<T, Update>>};
}

constexpr auto smaller = [](auto old, auto a, auto) { return std::min(old, a); };
constexpr auto larger = [](auto old, auto a, auto) { return std::max(old, a); };
constexpr auto both = [](auto old, auto a, auto) { return old & a; };
constexpr auto either = [](auto old, auto a, auto) { return old | a; };
constexpr auto differing = [](auto old, auto a, auto) { return old ^ a; };
constexpr auto exchange = [](auto, auto a, auto) { return a; };
constexpr auto compare_and_swap = [](auto old, auto expected, auto desired) { return old == expected ? desired : old; };

// A row on b32 or b64 serves every integer type of that size.
constexpr std::array atomic_rows = {
    row<u32>("add", Type::b32, sum),
    row<u64>("add", Type::b64, sum),
    row<float>("add", Type::f32,
               [](float old, float a, float) { return canonical(flushed(flushed(old) + flushed(a))); }),
    row<double>("add", Type::f64,
                [](double old, double a, double) { return std::isnan(a)     ? a
                                                          : std::isnan(old) ? old
                                                                            : old + a; }),
    row<u16>("add", Type::f16, [](u32 old, u32 a, u32) { return add_narrow<Half>(old, a); }),
    row<u16>("add", Type::bf16, [](u32 old, u32 a, u32) { return add_narrow<BrainFloat>(old, a); }),
    row<u32>("add", Type::f16x2, [](u32 old, u32 a, u32) { return add_narrow_pair<Half>(old, a); }),
    row<u32>("add", Type::bf16x2, [](u32 old, u32 a, u32) { return add_narrow_pair<BrainFloat>(old, a); }),
    row<u32>("inc", Type::u32, [](u32 old, u32 limit, u32) { return old >= limit ? 0 : old + 1; }),
    row<u32>("dec", Type::u32, [](u32 old, u32 limit, u32) { return old == 0 || old > limit ? limit : old - 1; }),
    row<s32>("min", Type::s32, smaller),
    row<u32>("min", Type::u32, smaller),
    row<s64>("min", Type::s64, smaller),
    row<u64>("min", Type::u64, smaller),
    row<s32>("max", Type::s32, larger),
    row<u32>("max", Type::u32, larger),
    row<s64>("max", Type::s64, larger),
    row<u64>("max", Type::u64, larger),
    row<u32>("and", Type::b32, both),
    row<u64>("and", Type::b64, both),
    row<u32>("or", Type::b32, either),
    row<u64>("or", Type::b64, either),
    row<u32>("xor", Type::b32, differing),
    row<u64>("xor", Type::b64, differing),
    row<u32>("exch", Type::b32, exchange),
    row<u64>("exch", Type::b64, exchange),
    row<u16>("cas", Type::b16, compare_and_swap),
    row<u32>("cas", Type::b32, compare_and_swap),
    row<u64>("cas", Type::b64, compare_and_swap),
};

// In shared memory these are loops around an ordinary addition, which keeps denormals and makes NaNs quiet.
constexpr std::array shared_sums = {
    row<float>("add", Type::f32, [](float old, float a, float) { return canonical(old + a); }),
    row<double>("add", Type::f64, sum)};

const AtomicRow& find_atomic(const Builder& builder) {
  const Type type = builder.type();
  for (const AtomicRow& each : shared_sums) {
    if (each.type == type && builder.has("add") && builder.instruction().space == Space::shared) return each;
  }
  for (const AtomicRow& each : atomic_rows) {
    const bool serves_any = (each.type == Type::b32 || each.type == Type::b64) && !is_float(type);
    if (builder.has(each.operation) && (each.type == type || (serves_any && size_of(each.type) == size_of(type))))
      return each;
  }
  throw Error("it has no such form");
}

}  // namespace

// A vector is updated an element at a time, which is all that PTX promises.
void lower_atomic(Builder& builder) {
  builder.allow_only(
      "relaxed.acquire.release.acq_rel.cta.cluster.gpu.sys.noftz.add.inc.dec.min.max.and.or.xor.exch.cas");
  if (builder.type() == Type::b128) return lower_wide_swap(builder);
  Handlers handlers = find_atomic(builder).handlers;
  const Type type = builder.type();
  const std::size_t address = builder.instruction().opcode == Opcode::atom ? 1 : 0;
  const bool is_read = address == 1 && builder.is_ever_read(builder.operand(0));
  if (builder.has("add") && !is_float(type) && !is_read && builder.instruction().space != Space::shared) {
    handlers = width_of(type) == Width::wide ? cold<add_blindly<u64>> : cold<add_blindly<u32>>;
    builder.code().has_blind_sums = true;
  }
  const std::vector<Operand> operands = builder.parts(builder.operand(address + 1));
  Pointer pointer = builder.pointer(builder.operand(address), builder.instruction().space);
  std::vector<Value> results;
  for (const Operand& operand : operands) {
    const Value a = builder.read(operand, type), b = builder.has("cas") ? builder.read(address + 2, type) : a;
    results.push_back(builder.compute(width_of(type), access_step(builder, handlers, pointer, size_of(type), {a, b})));
    pointer.offset += size_of(type);
  }
  if (address == 0 || results.empty()) return;
  if (is_read) watch_for_spinning(builder, pointer.base, results[0]);
  builder.write_each(builder.operand(0), results, type);
}

}  // namespace warpgauge::emulator
