// The functions that the driver gives to kernels. Each runs for one thread at a time.

#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "emulator/instructions/families.hpp"
#include "emulator/instructions/memory.hpp"
#include "emulator/instructions/print_format.hpp"
#include "emulator/run/memory.hpp"

namespace warpgauge::emulator {
namespace {

constexpr std::size_t most_arguments = 4;

struct Caller {
  Context& context;
  InstructionId instruction;
  u32 lane;
  std::array<u64, most_arguments> arguments;

  u64 read(Address address, u32 bytes) const {
    u64 bits = 0;
    std::memcpy(&bits, locate_bytes(context, instruction, lane, AccessKind::load, Space::generic, address, bytes),
                bytes);
    return bits;
  }

  std::string text_at(Address address, std::size_t longest = std::string::npos) const {
    std::string text;
    while (text.size() < longest) {
      const auto letter = static_cast<char>(read(address++, 1));
      if (letter == '\0') break;
      text += letter;
    }
    return text;
  }
};

// Returns the number of arguments, as CUDA's does.
u64 print(const Caller& caller) {
  if (caller.arguments[0] == 0) return ~u64{0};
  Address next = caller.arguments[1];
  u64 count = 0;
  const PrintArguments arguments{
      .next =
          [&](u32 bytes) {
            ++count;
            next = ptx::align_up(next, bytes) + bytes;
            return caller.arguments[1] == 0 ? 0 : caller.read(next - bytes, bytes);
          },
      .text_at = [&](Address address, std::size_t longest) { return caller.text_at(address, longest); }};
  caller.context.launch.host.print(format_print(caller.text_at(caller.arguments[0]), arguments));
  return count;
}

u64 fail_assertion(const Caller& caller) {
  const auto [condition, file, line, function] = caller.arguments;
  Fault fault = caller.context.fault(FaultKind::assertion, caller.instruction, caller.lane);
  const auto triple = [](const Dim3& index) { return fmt::format("[{},{},{}]", index.x, index.y, index.z); };
  fault.detail = fmt::format("{}:{}: {}: block: {}, thread: {} Assertion `{}` failed.", caller.text_at(file), u32(line),
                             function == 0 ? "" : caller.text_at(function), triple(fault.block), triple(fault.thread),
                             caller.text_at(condition));
  throw Halt{fault};
}

u64 allocate(const Caller& caller) { return caller.context.launch.host.allocate(caller.arguments[0]); }

u64 release(const Caller& caller) {
  if (caller.arguments[0] != 0) caller.context.launch.host.release(caller.arguments[0]);
  return 0;
}

struct SystemCall {
  std::string_view name;
  u64 (*run)(const Caller&);
};

constexpr auto system_calls = std::to_array<SystemCall>({{"vprintf", print},
                                                         {"__assertfail", fail_assertion},
                                                         {"malloc", allocate},
                                                         {"__nv_aligned_device_malloc", allocate},
                                                         {"free", release}});

void call_system(const Op& op, Banks banks, Context& context) {
  for_each_lane(context.lanes, [&](u32 lane) {
    Caller caller{context, op.instruction, lane, {}};
    for (u32 i = 0; i < caller.arguments.size(); ++i) caller.arguments[i] = banks.at<u64>(op.slots[i + 1])[lane];
    banks.at<u64>(op.slots[0])[lane] = system_calls[op.flags].run(caller);
  });
}

Pointer parameter_pointer(Builder& builder, const Operand& variable) {
  Pointer pointer = builder.pointer(variable, Space::param);
  pointer.is_unreported = true;
  return pointer;
}

}  // namespace

bool lower_system_call(Builder& builder, std::string_view name) {
  const auto* found = std::ranges::find(system_calls, name, &SystemCall::name);
  if (found == system_calls.end()) return false;
  Step step{
      .handlers = cold<call_system>, .level = Level::effect, .flags = static_cast<u32>(found - system_calls.begin())};
  for (const Operand& argument : builder.operand(2).elements) {
    const Value value = load(builder, parameter_pointer(builder, argument), builder.frame_extent(argument).size)[0];
    step.inputs.push_back(builder.resize(value, Width::wide));
  }
  step.inputs.resize(most_arguments, builder.constant(0, Width::wide));
  const Value result = builder.compute(Width::wide, step);
  for (const Operand& target : builder.operand(0).elements) {
    const u32 bytes = builder.frame_extent(target).size;
    store(builder, parameter_pointer(builder, target), bytes,
          {builder.resize(result, bytes == sizeof(u64) ? Width::wide : Width::word)});
  }
  return true;
}

}  // namespace warpgauge::emulator
