#include "emulator/instructions/families.hpp"

#include "base/error.hpp"
#include "emulator/run/state.hpp"

namespace warpgauge::emulator {
namespace {

template <FaultKind kind>
void stop(const Op& op, Banks /*banks*/, Context& context) {
  throw Halt{context.fault(kind, op.instruction, first_lane(context.lanes), context.launch.code.messages[op.flags])};
}

template <FaultKind kind>
void add_stop(Builder& builder, std::string message) {
  std::vector<std::string>& messages = builder.code().messages;
  builder.add({.handlers = cold<stop<kind>>, .level = Level::effect, .flags = static_cast<u32>(messages.size())});
  messages.push_back(std::move(message));
}

}  // namespace

std::string typed(std::string_view name, Type type) { return fmt::format("{}.{}", name, name_of(type)); }

void lower_uncovered(Builder& builder, std::string_view reason) {
  add_stop<FaultKind::uncovered>(builder,
                                 fmt::format("the emulator does not cover {}: {}", builder.instruction().name, reason));
}

void lower(Builder& builder) {
  using enum Opcode;
  const Opcode opcode = builder.instruction().opcode;
  builder.code().orders |= opcode == fence || opcode == membar || builder.has("release") || builder.has("acq_rel");
  switch (opcode) {
    case add:
    case sub:
    case mad: return builder.has("cc") ? lower_carry_chain(builder) : lower_arithmetic(builder);
    case addc:
    case subc:
    case madc: return lower_carry_chain(builder);
    case set:
    case setp: return lower_comparison(builder);
    case selp:
    case slct: return lower_selection(builder);
    case cvt: return lower_conversion(builder);
    case video: return lower_video(builder);
    case mov: return lower_move(builder);
    case cvta:
    case isspacep: return lower_address_conversion(builder);
    case ld:
    case ldu: return lower_load(builder);
    case st: return lower_store(builder);
    case atom:
    case red: return lower_atomic(builder);
    case fence:
    case membar: return lower_fence(builder);
    case cp: return lower_async_copy(builder);
    case mbarrier: return lower_memory_barrier(builder);
    case bar:
    case barrier: return builder.has("warp") ? lower_collective(builder) : lower_barrier(builder);
    case activemask:
    case elect:
    case match:
    case redux:
    case shfl:
    case vote: return lower_collective(builder);
    case ldmatrix:
    case movmatrix:
    case stmatrix: return lower_matrix_move(builder);
    case mma: return lower_mma(builder);
    case wmma: return lower_wmma(builder);
    case call: return lower_call(builder);
    case stack_alloc:
    case stackrestore:
    case stacksave: return lower_stack(builder);
    case nanosleep: return lower_sleep(builder);
    case ret: return builder.end_segment(builder.function().is_kernel ? ExitKind::exit : ExitKind::back);
    case exit: return builder.end_segment(ExitKind::exit);
    case brkpt:
    case trap: return add_stop<FaultKind::trap>(builder, "the kernel executed " + builder.instruction().name);
    case createpolicy: return builder.write(builder.constant(0, Width::wide), Type::b64);
    // Hints to caches and profilers. Kernels run one after another, so none has to wait for the one before.
    case applypriority:
    case discard:
    case griddepcontrol:
    case pmevent:
    case prefetch:
    case prefetchu: return;
    case suld:
    case sust:
    case tex:
    case tld4: throw Error("it has no textures or surfaces");
    case wgmma:
    case unknown: throw Error("it does not know this instruction");
    default: return lower_arithmetic(builder);
  }
}

}  // namespace warpgauge::emulator
