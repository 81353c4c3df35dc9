#pragma once

#include "emulator/run/state.hpp"

namespace warpgauge::emulator {

enum class BlockStatus : u8 {
  finished,
  working,
  stalled,  // every warp that can run is spinning
};

// Fills in a new Block's constants. It can then run any number of the launch's blocks, one after another.
void prepare_block(Context& context, Block& block);

void start_block(Context& context, Block& block, u64 number);

// Gives each warp that can run a turn.
BlockStatus advance_block(Context& context, Block& block);

}  // namespace warpgauge::emulator
