#include "base/error.hpp"
#include "emulator/instructions/families.hpp"

namespace warpgauge::emulator {

void lower_video(Builder&) { throw Error("it does not know this instruction"); }
void lower_async_copy(Builder&) { throw Error("it does not know this instruction"); }
void lower_memory_barrier(Builder&) { throw Error("it does not know this instruction"); }
void lower_matrix_move(Builder&) { throw Error("it does not know this instruction"); }
void lower_mma(Builder&) { throw Error("it does not know this instruction"); }
void lower_wmma(Builder&) { throw Error("it does not know this instruction"); }

}  // namespace warpgauge::emulator
