#include "emulator/instructions/memory.hpp"

#include <algorithm>
#include <atomic>

#include "base/error.hpp"
#include "emulator/instructions/families.hpp"
#include "emulator/instructions/reals.hpp"
#include "emulator/lanes/transfer.hpp"
#include "emulator/run/memory.hpp"

namespace warpgauge::emulator {
namespace {

constexpr std::string_view access_modifiers =
    "weak.volatile.relaxed.acquire.release.mmio.cta.cluster.gpu.sys.ca.cg.cs.lu.cv.wb.wt.nc";

bool is_synchronising(const Builder& builder) {
  return std::ranges::any_of(std::array{"volatile", "relaxed", "acquire", "release", "cv", "cg"},
                             [&](const char* modifier) { return builder.has(modifier); });
}

u64 digest_of(Banks banks, Slot slot, Width width, LaneMask lanes) {
  if (width == Width::predicate) return *banks.at<LaneMask>(slot) & lanes;
  const u32 stride = width == Width::wide ? 2 : 1;  // the low words are enough
  const u32* words = banks.at<u32>(slot);
  u64 sum = 0;
  for_each_lane(lanes, [&](u32 lane) { sum += words[lane * stride]; });
  return sum;
}

void poll(const Op& op, Banks banks, Context& context) {
  constexpr u64 mixer = 0x9E37'79B9'7F4A'7C15;
  u64 digest = u64{op.instruction} << 32 | context.lanes;
  digest = digest * mixer + digest_of(banks, op.slots[0], Width(op.offset), lane_bits[first_lane(context.lanes)]);
  digest = digest * mixer + digest_of(banks, op.slots[1], Width(op.flags), context.lanes);
  context.has_polled = true;
  if (context.warp->spin.repeats(digest)) context.note_spinning();
}

void fence(const Op& /*op*/, Banks /*banks*/, Context& /*context*/) {
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

// A 128-bit element is two of 64.
Type element_type(const Builder& builder) { return builder.type() == Type::b128 ? Type::b64 : builder.type(); }

std::vector<Operand> elements_of(const Builder& builder, std::size_t operand) {
  std::vector<Operand> elements = builder.parts(builder.operand(operand));
  const u32 expected = builder.instruction().vector_size * (builder.type() == Type::b128 ? 2 : 1);
  if (elements.size() != expected) throw Error("it has {} elements where {} belong", elements.size(), expected);
  return elements;
}

// A kernel's parameter at a fixed place is read once for the whole launch.
bool is_fixed_parameter(Builder& builder, const Pointer& pointer, u32 bytes) {
  return pointer.space == Space::param && pointer.base == builder.constant(0, Width::wide) &&
         pointer.offset % bytes == 0 && Region{0, builder.function().parameter_bytes}.holds(pointer.offset, bytes);
}

}  // namespace

Step access_step(Builder& builder, Handlers handlers, const Pointer& pointer, u32 bytes, std::vector<Value> inputs) {
  inputs.push_back(builder.shape_of(pointer.base, bytes));
  inputs.push_back(builder.fresh(Width::site));
  return {.handlers = handlers,
          .inputs = std::move(inputs),
          .level = Level::effect,
          .offset = static_cast<s32>(pointer.offset),
          .flags = access_flags(pointer.space, !pointer.is_unreported)};
}

std::vector<Value> load(Builder& builder, const Pointer& pointer, u32 element_bytes, u32 count, bool is_indivisible) {
  Step step = access_step(builder, load_handlers({element_bytes, count, is_indivisible, pointer.space}), pointer,
                          element_bytes * count);
  step.denormals = Denormals::either;
  if (is_fixed_parameter(builder, pointer, element_bytes * count)) step.level = Level::launch;
  std::vector<Value> elements(count);
  for (Value& element : elements) element = builder.fresh(element_bytes == sizeof(u64) ? Width::wide : Width::word);
  step.outputs = elements;
  builder.add(std::move(step));
  return elements;
}

void store(Builder& builder, const Pointer& pointer, u32 element_bytes, std::vector<Value> elements,
           bool is_indivisible) {
  const u32 count = elements.size();
  const Handlers handlers = store_handlers({element_bytes, count, is_indivisible, pointer.space});
  Step step = access_step(builder, handlers, pointer, element_bytes * count, std::move(elements));
  step.denormals = Denormals::either;
  builder.add(std::move(step));
}

void watch_for_spinning(Builder& builder, Value address, Value result) {
  builder.code().polls = true;
  builder.add({.handlers = cold<poll>,
               .inputs = {address, result},
               .level = Level::effect,
               .offset = static_cast<s32>(builder.width(address)),
               .flags = static_cast<u32>(builder.width(result))});
}

void lower_load(Builder& builder) {
  builder.allow_only(access_modifiers);
  const Type type = element_type(builder);
  const std::vector<Operand> targets = elements_of(builder, 0);
  const Pointer pointer = builder.pointer(builder.operand(1), builder.instruction().space);
  const bool synchronises = is_synchronising(builder);
  const std::vector<Value> values = load(builder, pointer, size_of(type), targets.size(), synchronises);
  if (synchronises) watch_for_spinning(builder, pointer.base, values[0]);
  for (std::size_t i = 0; i < targets.size(); ++i) {
    builder.write(targets[i], is_signed(type) ? extend(builder, values[i], type) : values[i], type);
  }
}

void lower_store(Builder& builder) {
  builder.allow_only(access_modifiers);
  const Type type = element_type(builder);
  std::vector<Value> values;
  for (const Operand& element : elements_of(builder, 1)) values.push_back(builder.read(element, type));
  store(builder, builder.pointer(builder.operand(0), builder.instruction().space), size_of(type), values,
        is_synchronising(builder));
}

// A block runs on one thread, so a fence within it has nothing to do.
void lower_fence(Builder& builder) {
  if (!builder.has("cta") && !builder.has("proxy")) builder.add({.handlers = cold<fence>, .level = Level::effect});
}

}  // namespace warpgauge::emulator
