#pragma once

#include <unordered_map>
#include <vector>

#include "emulator/code.hpp"
#include "emulator/lanes/table.hpp"

// A function between PTX and ops: steps over numbered values, which have no slots yet.
namespace warpgauge::emulator {

using Value = u32;

// How often a result can change. A step with an `effect` is never moved or dropped.
enum class Level : u8 { launch, block, thread, effect };

struct Step {
  Handlers handlers{};
  std::vector<Value> outputs, inputs;
  Level level = Level::launch;  // at least: its inputs may raise it
  s32 offset = 0;
  u32 flags = 0;
  Rounding rounding = Rounding::nearest;
  Denormals denormals = Denormals::kept;
  const Row* row = nullptr;  // if it applies one
  InstructionId instruction = 0;
};

struct DraftSegment {
  std::vector<Step> steps;
  ExitKind exit = ExitKind::exit;
  std::vector<Value> operands;
  std::vector<u32> successors;  // `next`, then `taken`; or a table's entries
  u32 detail = 0;
  InstructionId first_instruction = 0, exit_instruction = 0;
  u32 instruction_count = 0;
};

struct Draft {
  static constexpr Value frame = 0;  // the frame pointer

  std::vector<Width> widths = {Width::word};  // by Value
  std::vector<DraftSegment> segments;         // the entry first
  std::vector<Step> launch_steps, block_steps;
  std::unordered_map<Value, u64> constants;
};

std::vector<std::vector<u32>> predecessors_of(const std::vector<DraftSegment>& segments);

// Sorts the segments so that each comes after those that lead to it, and a loop is whole. Drops the unreachable.
void order_segments(Draft& draft);

// Moves steps whose results all threads share into the prologues, and drops needless ones.
void simplify(Draft& draft);

// Part of that: takes addresses apart into a shared base and a scaled index. `levels` and `definitions` are by Value.
void fold_addresses(Draft& draft, const std::vector<Level>& levels, const std::vector<u32>& definitions);

}  // namespace warpgauge::emulator
