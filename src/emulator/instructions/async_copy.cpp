// An asynchronous copy is done at once, so there is never anything to wait for.

#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "emulator/instructions/families.hpp"
#include "emulator/instructions/memory.hpp"
#include "emulator/instructions/memory_barrier.hpp"
#include "emulator/run/memory.hpp"

namespace warpgauge::emulator {
namespace {

constexpr u32 piece_bytes = 16, piece_words = piece_bytes / sizeof(u32);

// Reads as many bytes as each lane asks for, and gives zeros for the rest.
// Slots: four words, the lanes' sizes, the shape and the site.
void load_prefix(const Op& op, Banks banks, Context& context) {
  const Slot* slots = context.all_slots(op);
  const u32* sizes = banks.at<u32>(slots[piece_words]);
  const AddressShape& shape = *banks.at<AddressShape>(slots[piece_words + 1]);
  Site* site = banks.at<Site>(slots[piece_words + 2]);
  LaneMask whole = 0;
  for_each_lane(context.lanes, [&](u32 lane) { whole |= sizes[lane] >= shape.bytes ? lane_bits[lane] : 0; });
  const LanePointers pointers = locate_some(context, op, AccessKind::load, shape, site, whole);
  for_each_lane(context.lanes, [&](u32 lane) {
    std::array<u32, piece_words> words{};
    const u32 bytes = std::min(sizes[lane], shape.bytes);
    if (bytes == shape.bytes) {
      std::memcpy(words.data(), pointers[lane], bytes);
    } else if (bytes != 0) {
      std::memcpy(words.data(),
                  locate_bytes(context, op.instruction, lane, AccessKind::load, Space::global,
                               site->base + shape.address(lane) + op.offset, bytes),
                  bytes);
    }
    for (u32 i = 0; i < piece_words; ++i) banks.at<u32>(slots[i])[lane] = words[i];
  });
}

// An observer sees a bulk copy as whole warps moving 16 bytes a lane.
std::byte* locate_bulk(Context& context, const Op& op, u32 lane, AccessKind kind, Space space, Address address,
                       u32 bytes) {
  std::byte* host = locate_bytes(context, op.instruction, lane, kind, space, address, bytes);
  for (u64 done = 0; context.observer && done + piece_bytes <= bytes; done += warp_size * piece_bytes) {
    const LaneMask lanes = all_lanes >> (warp_size - std::min<u64>((bytes - done) / piece_bytes, warp_size));
    context.observer->on_access(context.block->info, {op.instruction, space, kind, context.warp->index, lanes,
                                                      piece_bytes, address + done, piece_bytes});
  }
  return host;
}

// Slots: the target, the source and the size. Op::flags and Op::offset are their spaces.
void copy_in_bulk(const Op& op, Banks banks, Context& context) {
  for_each_lane(context.lanes, [&](u32 lane) {
    const u32 bytes = banks.at<u32>(op.slots[2])[lane];
    if (bytes == 0) return;
    const std::byte* from =
        locate_bulk(context, op, lane, AccessKind::load, Space(op.offset), banks.at<Address>(op.slots[1])[lane], bytes);
    std::memmove(
        locate_bulk(context, op, lane, AccessKind::store, Space(op.flags), banks.at<Address>(op.slots[0])[lane], bytes),
        from, bytes);
  });
}

void lower_bulk_copy(Builder& builder) {
  builder.allow_only("async.bulk.bulk_group.mbarrier::complete_tx::bytes");
  const Space to = builder.instruction().space,
              from = to == Space::shared && builder.has("global") ? Space::global : Space::shared;
  const auto address = [&](std::size_t index, Space space) {
    return builder.address_value(builder.pointer(builder.operand(index), space));
  };
  const Value bytes = builder.read(2, Type::u32);
  builder.add({.handlers = cold<copy_in_bulk>,
               .inputs = {address(0, to), address(1, from), bytes},
               .level = Level::effect,
               .offset = s32(from),
               .flags = u32(to)});
  if (to == Space::shared)
    act_on_barrier(builder, builder.pointer(builder.operand(3), Space::shared), complete_bytes, bytes, bytes);
}

// The operand after the size is a number of bytes to read, or a predicate that says to read none.
std::optional<Value> bytes_to_read(Builder& builder, u32 bytes) {
  if (builder.operand_count() <= (builder.has("L2::cache_hint") ? 4 : 3)) return std::nullopt;
  const Operand& limit = builder.operand(3);
  if (limit.kind == Operand::Kind::integer && limit.value == bytes) return std::nullopt;
  if (limit.kind != Operand::Kind::reg || builder.register_type(limit) != Type::pred)
    return builder.read(limit, Type::u32);
  return builder.apply("selp.b32", {builder.constant(0), builder.constant(bytes), builder.read(limit, Type::pred)});
}

void lower_small_copy(Builder& builder) {
  builder.allow_only("async.ca.cg");
  const s64 bytes = builder.operand(2).value;
  if (bytes != 4 && bytes != 8 && bytes != piece_bytes) throw Error("it copies {} bytes", bytes);
  const Pointer source = builder.pointer(builder.operand(1), Space::global);
  std::vector<Value> words;
  if (const std::optional<Value> limit = bytes_to_read(builder, bytes)) {
    Step step = access_step(builder, cold<load_prefix>, source, bytes, {*limit});
    while (step.outputs.size() < piece_words) step.outputs.push_back(builder.fresh(Width::word));
    words.assign(step.outputs.begin(), step.outputs.begin() + bytes / s64{sizeof(u32)});
    builder.add(std::move(step));
  } else {
    words = load(builder, source, sizeof(u32), bytes / sizeof(u32));
  }
  store(builder, builder.pointer(builder.operand(0), Space::shared), sizeof(u32), words);
}

}  // namespace

void lower_async_copy(Builder& builder) {
  if (builder.has("commit_group") || builder.has("wait_group") || builder.has("wait_all") || builder.has("prefetch"))
    return;
  if (builder.has("bulk")) return lower_bulk_copy(builder);
  if (!builder.has("mbarrier")) return lower_small_copy(builder);
  // Without .noinc the barrier would expect one arrival more and get it at once.
  if (!builder.has("noinc")) return;
  const Value one = builder.constant(1);
  act_on_barrier(builder, builder.pointer(builder.operand(0), builder.instruction().space), arrive, one, one);
}

}  // namespace warpgauge::emulator
