#include <algorithm>
#include <numeric>
#include <ranges>

#include "emulator/decode/draft.hpp"
#include "emulator/lanes/moves.hpp"

namespace warpgauge::emulator {
namespace {

struct Tally {
  std::vector<u32> definitions, uses;  // by Value

  explicit Tally(const Draft& draft) : definitions(draft.widths.size()), uses(draft.widths.size()) {
    for (const DraftSegment& segment : draft.segments) {
      for (const Step& step : segment.steps) {
        for (const Value value : step.outputs) ++definitions[value];
        for (const Value value : step.inputs) ++uses[value];
      }
      for (const Value value : segment.operands) ++uses[value];
    }
  }
};

bool is_copy(const Step& step) {
  return step.handlers == copy_handlers(Width::word) || step.handlers == copy_handlers(Width::wide);
}

void drop_unused(Draft& draft) {
  Tally tally(draft);
  for (DraftSegment& segment : draft.segments | std::views::reverse) {
    for (Step& step : segment.steps | std::views::reverse) {
      const bool used = std::ranges::any_of(step.outputs, [&](Value value) { return tally.uses[value] > 0; });
      if (used || step.level == Level::effect) continue;
      for (const Value value : step.inputs) --tally.uses[value];
      step.handlers = {};
    }
    std::erase_if(segment.steps, [](const Step& step) { return step.handlers[0] == nullptr; });
  }
}

// A value that is written in one place only, from values that all threads share, is itself shared. Arithmetic cannot
// fault, so it does not matter that some threads would never have reached it.
std::vector<Level> hoist_invariants(Draft& draft, const Tally& tally) {
  std::vector<Level> levels(draft.widths.size(), Level::thread);
  std::vector<Value> same_as(draft.widths.size());
  std::iota(same_as.begin(), same_as.end(), 0);
  for (Value value = 0; value < levels.size(); ++value) {
    if (draft.widths[value] == Width::site) levels[value] = Level::launch;
  }
  for (const Step& step : draft.launch_steps) levels[step.outputs[0]] = Level::launch;

  for (DraftSegment& segment : draft.segments) {
    std::vector<Step> kept;
    for (Step& step : segment.steps) {
      Level level = step.level;
      for (Value& value : step.inputs) level = std::max(level, levels[value = same_as[value]]);
      const auto written_once = [&](Value value) { return tally.definitions[value] == 1; };
      if (level >= Level::thread || !std::ranges::all_of(step.outputs, written_once)) {
        kept.push_back(std::move(step));
      } else if (is_copy(step)) {
        same_as[step.outputs[0]] = step.inputs[0];
      } else {
        for (const Value value : step.outputs) levels[value] = level;
        (level == Level::launch ? draft.launch_steps : draft.block_steps).push_back(std::move(step));
      }
    }
    segment.steps = std::move(kept);
  }
  for (DraftSegment& segment : draft.segments) {
    for (Step& step : segment.steps) {
      for (Value& value : step.inputs) value = same_as[value];
    }
    for (Value& value : segment.operands) value = same_as[value];
  }
  return levels;
}

}  // namespace

void simplify(Draft& draft) {
  drop_unused(draft);
  const Tally tally(draft);
  fold_addresses(draft, hoist_invariants(draft, tally), tally.definitions);
  drop_unused(draft);
}

}  // namespace warpgauge::emulator
