#include "emulator/instructions/special_registers.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "emulator/lanes/moves.hpp"
#include "emulator/run/state.hpp"

namespace warpgauge::emulator {
namespace {

using Where = const Context&;

constexpr u64 cycles_per_instruction = 4;

struct SpecialRegister {
  std::string_view name;
  Level level;
  u64 (*read)(Where, u32 lane_or_axis);
  bool varies_by_lane = false;
  Width width = Width::word;
};

u32 along(const Dim3& dim, u32 axis) { return axis == 0 ? dim.x : axis == 1 ? dim.y : dim.z; }

u64 nanoseconds(Where at, u32 /*axis*/) {
  const double cycles = static_cast<double>(at.block->instructions * cycles_per_instruction);
  return at.launch.start_nanoseconds + at.block->slept_nanoseconds +
         static_cast<u64>(cycles * 1e9 / at.launch.options.clock_hertz);
}

u64 cycles(Where at, u32 /*axis*/) {
  const auto waited = static_cast<double>(at.launch.start_nanoseconds + at.block->slept_nanoseconds);
  return static_cast<u64>(waited * 1e-9 * at.launch.options.clock_hertz) +
         at.block->instructions * cycles_per_instruction;
}

template <u64 value>
u64 always(Where /*at*/, u32 /*axis*/) {
  return value;
}

constexpr auto special_registers = std::to_array<SpecialRegister>({
    {"%ntid", Level::launch, [](Where at, u32 axis) -> u64 { return along(at.launch.shape.block, axis); }},
    {"%nctaid", Level::launch, [](Where at, u32 axis) -> u64 { return along(at.launch.shape.grid, axis); }},
    {"%ctaid", Level::block, [](Where at, u32 axis) -> u64 { return along(at.block->info.index, axis); }},
    {"%warpid", Level::thread, [](Where at, u32) -> u64 { return at.warp->index; }},
    {"%nwarpid", Level::launch, always<64>},
    {"%smid", Level::block,
     [](Where at, u32) { return at.block->info.number % std::max(at.launch.options.multiprocessors, 1U); }},
    {"%nsmid", Level::launch, [](Where at, u32) -> u64 { return at.launch.options.multiprocessors; }},
    {"%gridid", Level::launch, always<1>},
    {"%laneid", Level::launch, [](Where, u32 lane) -> u64 { return lane; }, true},
    {"%lanemask_eq", Level::launch, [](Where, u32 lane) { return u64{1} << lane; }, true},
    {"%lanemask_lt", Level::launch, [](Where, u32 lane) { return (u64{1} << lane) - 1; }, true},
    {"%lanemask_le", Level::launch, [](Where, u32 lane) { return (u64{2} << lane) - 1; }, true},
    {"%lanemask_gt", Level::launch, [](Where, u32 lane) { return ~u64{1} << lane; }, true},
    {"%lanemask_ge", Level::launch, [](Where, u32 lane) { return ~u64{0} << lane; }, true},
    {"%clock", Level::effect, cycles},
    {"%clock_hi", Level::effect, [](Where at, u32) { return cycles(at, 0) >> 32; }},
    {"%clock64", Level::effect, cycles, false, Width::wide},
    {"%globaltimer", Level::effect, nanoseconds, false, Width::wide},
    {"%globaltimer_lo", Level::effect, nanoseconds},
    {"%globaltimer_hi", Level::effect, [](Where at, u32) { return nanoseconds(at, 0) >> 32; }},
    {"%dynamic_smem_size", Level::launch, [](Where at, u32) -> u64 { return at.launch.shape.dynamic_shared_bytes; }},
    {"%total_smem_size", Level::launch, [](Where at, u32) -> u64 { return at.launch.shared_end() - shared_base; }},
    {"%reserved_smem_offset_begin", Level::launch, always<0>},
    {"%reserved_smem_offset_0", Level::launch, always<0>},
    {"%reserved_smem_offset_1", Level::launch, always<shared_base / 4>},
    {"%reserved_smem_offset_end", Level::launch, always<shared_base>},
    {"%reserved_smem_offset_cap", Level::launch, always<shared_base>},
    // Where cooperative groups look for the grid's barrier.
    {"%envreg0", Level::launch, always<0>},
    {"%envreg1", Level::launch, [](Where at, u32) { return at.launch.grid_workspace.address >> 32; }},
    {"%envreg2", Level::launch, [](Where at, u32) { return at.launch.grid_workspace.address; }},
});

// A warp that keeps reading a clock is waiting for it, so the clock speeds up, to 10 microseconds a read.
void hurry_clock(Context& context) {
  constexpr u64 patient_reads = 256, longest_step = 10'000;
  const u64 reads = ++context.warp->clock_reads;
  if (reads > patient_reads) context.block->slept_nanoseconds += std::min(reads - patient_reads, longest_step);
}

template <class T>
void read_register(const Op& op, Banks banks, Context& context) {
  const SpecialRegister& special = special_registers[op.offset];
  if (special.level == Level::effect) hurry_clock(context);
  T* values = banks.at<T>(op.slots[0]);
  if (special.varies_by_lane) {
    for (u32 lane = 0; lane < warp_size; ++lane) values[lane] = special.read(context, lane);
  } else {
    std::fill_n(values, warp_size, special.read(context, op.flags));
  }
}

}  // namespace

Value read_special_register(Builder& builder, std::string_view name) {
  const std::vector<std::string_view> words = split(name, '.');
  const auto axis = static_cast<u32>(words.size() == 1 ? 0 : std::string_view("xyz").find(words[1]));
  if (axis < 3 && words[0] == "%tid") {
    return builder.compute(Width::word, {.handlers = thread_index_handlers(), .level = Level::thread, .flags = axis});
  }
  const auto* special = std::ranges::find(special_registers, words[0], &SpecialRegister::name);
  if (axis >= 3 || special == special_registers.end()) throw Error("it has no register {}", name);
  builder.code().uses_reserved_shared |= name.starts_with("%reserved_smem");
  return builder.compute(
      special->width, {.handlers = special->width == Width::wide ? cold<read_register<u64>> : hot<read_register<u32>>,
                       .level = special->level,
                       .offset = static_cast<s32>(special - special_registers.begin()),
                       .flags = axis});
}

}  // namespace warpgauge::emulator
