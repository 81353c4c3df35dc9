// ldmatrix, stmatrix and movmatrix move tiles of 8 by 8 halves. Lane 8t + r gives the address of row r of tile t.
// In register t, four neighbouring lanes hold a row, or a column with .trans.

#include <cstring>

#include "base/error.hpp"
#include "emulator/instructions/families.hpp"
#include "emulator/instructions/memory.hpp"
#include "emulator/run/memory.hpp"

namespace warpgauge::emulator {
namespace {

constexpr u32 side = 8, row_bytes = side * sizeof(u16);

using Tile = std::array<std::array<u16, side>, side>;  // exactly a register's 32 words

void transpose(Tile& tile) {
  for (u32 row = 0; row < side; ++row) {
    for (u32 column = 0; column < row; ++column) std::swap(tile[row][column], tile[column][row]);
  }
}

void transpose_register(const Op& op, Banks banks, Context& /*context*/) {
  Tile tile = *banks.at<Tile>(op.slots[1]);
  transpose(tile);
  *banks.at<Tile>(op.slots[0]) = tile;
}

// Slots: the tiles, the shape and the site.
template <AccessKind kind, u32 tiles>
void move_tiles(const Op& op, Banks banks, Context& context) {
  const LaneMask rows = context.lanes & all_lanes >> (warp_size - tiles * side);
  const LanePointers pointers = locate_some(context, op, kind, *banks.at<AddressShape>(op.slots[tiles]),
                                            banks.at<Site>(op.slots[tiles + 1]), rows);
  for_each_lane(rows, [&](u32 lane) {
    void* row = (*banks.at<Tile>(op.slots[lane / side]))[lane % side].data();
    kind == AccessKind::load ? std::memcpy(row, pointers[lane], row_bytes)
                             : std::memcpy(pointers[lane], row, row_bytes);
  });
}

template <AccessKind kind>
Handlers tile_handlers(std::size_t tiles) {
  if (tiles != 1 && tiles != 2 && tiles != 4) throw Error("it moves {} tiles", tiles);
  return tiles == 1 ? cold<move_tiles<kind, 1>> : tiles == 2 ? cold<move_tiles<kind, 2>> : cold<move_tiles<kind, 4>>;
}

Value oriented(Builder& builder, Value tile) {
  if (!builder.has("trans")) return tile;
  return builder.compute(Width::word, {.handlers = cold<transpose_register>, .inputs = {tile}, .level = Level::thread});
}

void load_tiles(Builder& builder) {
  std::vector<Value> tiles(builder.parts(builder.operand(0)).size());
  const Pointer rows = builder.pointer(builder.operand(1), builder.instruction().space);
  Step step = access_step(builder, tile_handlers<AccessKind::load>(tiles.size()), rows, row_bytes);
  for (Value& tile : tiles) tile = step.outputs.emplace_back(builder.fresh(Width::word));
  builder.add(std::move(step));
  for (Value& tile : tiles) tile = oriented(builder, tile);
  builder.write_each(builder.operand(0), tiles, Type::b32);
}

void store_tiles(Builder& builder) {
  std::vector<Value> tiles;
  for (const Operand& part : builder.parts(builder.operand(1)))
    tiles.push_back(oriented(builder, builder.read(part, Type::b32)));
  const Pointer rows = builder.pointer(builder.operand(0), builder.instruction().space);
  builder.add(access_step(builder, tile_handlers<AccessKind::store>(tiles.size()), rows, row_bytes, tiles));
}

}  // namespace

void lower_matrix_move(Builder& builder) {
  builder.allow_only("sync.aligned.m8n8.x1.x2.x4.trans");
  behind_warp_gate(builder, [&] {
    if (builder.instruction().opcode == Opcode::ldmatrix) return load_tiles(builder);
    if (builder.instruction().opcode == Opcode::stmatrix) return store_tiles(builder);
    builder.write(oriented(builder, builder.read(1, Type::b32)), Type::b32);
  });
}

}  // namespace warpgauge::emulator
