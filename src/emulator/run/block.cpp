#include "emulator/run/block.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "emulator/run/warp.hpp"

namespace warpgauge::emulator {
namespace {

constexpr std::size_t most_places_named = 6;

LaneMask lowest_bits(u64 count) { return count >= warp_size ? all_lanes : (1U << count) - 1; }

void run_prologue(Context& context, Block& block, const Op* prologue) {
  context.block = &block;
  context.warp = block.warps.data();
  context.lanes = all_lanes;
  prologue->run(prologue, {nullptr, block.common.data() + context.launch.code.common_bytes}, context);
}

void give_storage(Context& context, Warp& warp) {
  if (context.spare_storage.empty()) {
    warp.storage = std::make_unique<WarpStorage>(context.launch);
    return;
  }
  warp.storage = std::move(context.spare_storage.back());
  context.spare_storage.pop_back();
  if (std::exchange(warp.storage->has_used_stacks, false))
    std::fill_n(context.banks().at<u32>(frame_slot), warp_size, 0);
}

void pass_barrier(Warp& warp) {
  for (Group& group : warp.groups) {
    group.segment = group.segment->next;
    group.state = Group::State::ready;
  }
}

// Warps that have exited count as arrived, unless the barrier was given a number of threads.
void open_if_complete(Context& context, Block& block, Barrier& barrier) {
  const bool is_complete = barrier.expected_warps == 0 ? (block.alive & ~barrier.arrived) == 0
                                                       : u32(std::popcount(barrier.arrived)) >= barrier.expected_warps;
  if (barrier.arrived == 0 || !is_complete) return;
  for_each_lane(barrier.waiting, [&](u32 index) {
    block.warps[index].outcome = barrier.vote;
    pass_barrier(block.warps[index]);
  });
  block.runnable |= barrier.waiting;
  block.barriers_in_use &= ~(1U << (&barrier - block.barriers.data()));
  const u32 ordered = barrier.expected_warps == 0 ? lowest_bits(block.warps.size()) : barrier.arrived;
  if (context.observer) context.observer->on_barrier(block.info, ordered);
  barrier = {};
}

void arrive(Context& context, Block& block, Warp& warp) {
  Barrier& barrier = block.barriers[warp.barrier];
  const u32 bit = 1U << warp.index;
  block.barriers_in_use |= 1U << warp.barrier;
  barrier.arrived |= bit;
  barrier.expected_warps = (warp.barrier_threads + warp_size - 1) / warp_size;
  barrier.vote.threads += warp.vote.threads;
  barrier.vote.in_favour += std::exchange(warp.vote, {}).in_favour;
  if (warp.groups[0].segment->detail == 0) {
    barrier.waiting |= bit;
    block.runnable &= ~bit;
  } else {
    pass_barrier(warp);
  }
  open_if_complete(context, block, barrier);
}

void retire(Context& context, Block& block, Warp& warp) {
  block.alive &= ~(1U << warp.index);
  block.runnable &= block.alive;
  context.spare_storage.push_back(std::move(warp.storage));
  for_each_lane(block.barriers_in_use, [&](u32 number) { open_if_complete(context, block, block.barriers[number]); });
}

[[noreturn]] void report_deadlock(Context& context, Block& block) {
  std::map<InstructionId, std::pair<u32, u32>> places;  // how many threads wait there, and the first
  for (const Warp& warp : block.warps) {
    for (const Group& group : warp.groups) {
      const u32 thread = warp.index * warp_size + first_lane(group.lanes);
      places.try_emplace(group.segment->exit_instruction, 0, thread).first->second.first += std::popcount(group.lanes);
    }
  }
  std::string detail;
  std::size_t named = 0;
  for (const auto& [instruction, threads] : places) {
    if (named++ == most_places_named) break;
    const Kernel& kernel = context.launch.kernel;
    detail += fmt::format("{}{} from thread {} on at {} ({})", detail.empty() ? "" : "; ",
                          threads.first == 1 ? "1 waits" : fmt::format("{} wait", threads.first), threads.second,
                          kernel.instructions[instruction].instruction->name, describe_place(kernel, instruction));
  }
  const auto& [instruction, threads] = *places.begin();
  context.warp = &block.warps[threads.second / warp_size];
  throw Halt{context.fault(FaultKind::deadlock, instruction, threads.second % warp_size, detail)};
}

}  // namespace

void prepare_block(Context& context, Block& block) {
  for (u32 index = 0; index < block.warps.size(); ++index) block.warps[index].index = index;
  run_prologue(context, block, context.launch.code.launch_prologue);
}

void start_block(Context& context, Block& block, u64 number) {
  const Launch& launch = context.launch;
  const Dim3& grid = launch.shape.grid;
  const u64 row = number / grid.x;
  block.info.number = number;
  block.info.index = {u32(number % grid.x), u32(row) % grid.y, u32(row) / grid.y};
  block.alive = block.runnable = lowest_bits(block.warps.size());
  block.instructions = block.slept_nanoseconds = 0;
  for_each_lane(std::exchange(block.barriers_in_use, 0), [&](u32 barrier) { block.barriers[barrier] = {}; });
  for (Warp& warp : block.warps) {
    warp.alive = lowest_bits(launch.shape.block.volume() - warp.index * warp_size);
    park(warp, launch.code.routines[0].entry, warp.alive, 0);
    warp.spin = {};
    warp.clock_reads = warp.polling_turns = 0;
  }
  run_prologue(context, block, launch.code.block_prologue);
  block.is_watched = context.own_observer && context.own_observer->watches(block.info);
  if (context.own_observer) context.own_observer->on_block_begin(block.info);
}

BlockStatus advance_block(Context& context, Block& block) {
  context.block = &block;
  context.observer = block.is_watched ? context.own_observer : nullptr;
  context.executions = (block.is_watched ? context.watched : context.unwatched).data();
  bool is_stalled = true;
  for_each_lane(block.runnable, [&](u32 index) {
    Warp& warp = *(context.warp = &block.warps[index]);
    if (!warp.storage) give_storage(context, warp);
    const WarpStatus status = run_warp(context);
    is_stalled &= status == WarpStatus::spinning;
    if (status == WarpStatus::finished) retire(context, block, warp);
    if (status == WarpStatus::at_barrier) arrive(context, block, warp);
    if (status == WarpStatus::stuck) block.runnable &= ~(1U << index);
  });
  if (block.alive == 0) {
    context.longest_sleep = std::max(context.longest_sleep, block.slept_nanoseconds);
    if (context.own_observer) context.own_observer->on_block_end(block.info, block.instructions);
    return BlockStatus::finished;
  }
  if (block.runnable == 0) report_deadlock(context, block);
  return is_stalled ? BlockStatus::stalled : BlockStatus::working;
}

}  // namespace warpgauge::emulator
