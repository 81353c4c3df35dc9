// Most addresses are `array + 4 * index`, worked out in 64 bits for every lane. Here an access is given the index
// instead, while what all threads add goes into its Site, once. The wide arithmetic is then mostly unused, and
// accesses to several arrays by one index share a shape.

#include <algorithm>
#include <map>
#include <optional>

#include "emulator/decode/draft.hpp"
#include "emulator/lanes/address_shape.hpp"
#include "emulator/run/memory.hpp"

namespace warpgauge::emulator {
namespace {

constexpr u64 largest_scale = 1 << 20;
constexpr std::size_t most_terms = 4;

// The sum of the terms and scale * index.
struct Affine {
  Value index;
  IndexKind kind;
  u64 scale = 1;
  std::vector<Value> terms;
};

struct Definition {
  Step* step = nullptr;
  u32 segment = ~0U, position = 0;
};

class Folder {
 public:
  Folder(Draft& draft, const std::vector<Level>& levels, const std::vector<u32>& definitions)
      : draft_(draft),
        levels_(levels),
        definitions_(definitions),
        latest_(levels.size()),
        in_loop_(draft.segments.size()) {
    u32 earliest_target = ~0U;
    for (u32 segment = draft.segments.size(); segment-- > 0;) {
      for (const u32 successor : draft.segments[segment].successors)
        earliest_target = std::min(earliest_target, successor);
      in_loop_[segment] = earliest_target <= segment;
    }
  }

  void fold() {
    for (segment_ = 0; segment_ < draft_.segments.size(); ++segment_) {
      shapes_.clear();
      for (Step& step : draft_.segments[segment_].steps) {
        if (!step.inputs.empty() && draft_.widths[step.inputs.back()] == Width::site) fold_access(step);
        ++position_;
        for (const Value value : step.outputs) latest_[value] = {&step, segment_, position_};
      }
    }
  }

 private:
  void fold_access(Step& access) {
    Value& shape = access.inputs[access.inputs.size() - 2];
    if (latest_[shape].step == nullptr) return;  // it is a constant
    Step& analysis = *latest_[shape].step;
    const bool is_wide = draft_.widths[analysis.inputs[0]] == Width::wide;
    Affine address{analysis.inputs[0], is_wide ? IndexKind::wide : IndexKind::signed_word};
    // Sums of words wrap round, which does no harm where only an address's low word counts.
    const bool may_wrap = window_of(space_of(access.flags)) != 0;
    while ((address.kind == IndexKind::wide || (may_wrap && !is_wide)) && take_apart(address)) {
    }
    analysis.handlers = shape_handlers(address.kind);
    analysis.inputs = {address.index};
    analysis.offset = static_cast<s32>(address.scale);
    const std::tuple key{address.index, latest_[address.index].position, address.kind, address.scale, analysis.flags};
    shape = shapes_.try_emplace(key, shape).first->second;
    if (!address.terms.empty()) set_base(access.inputs.back(), address.terms);
  }

  void set_base(Value site, const std::vector<Value>& terms) {
    Step step{.handlers = site_base_handlers(), .inputs = {site}, .flags = static_cast<u32>(terms.size())};
    for (std::size_t i = 0; i < terms.size(); ++i) {
      step.inputs.push_back(terms[i]);
      step.level = std::max(step.level, levels_[terms[i]]);
      if (draft_.widths[terms[i]] == Width::word) step.offset |= 1 << i;
    }
    (step.level == Level::launch ? draft_.launch_steps : draft_.block_steps).push_back(std::move(step));
  }

  // Whether `operand` still holds what it did when `result` was made from it.
  bool is_unchanged(Value operand, const Definition& result) const {
    const Definition& own = latest_[operand];
    if (result.segment == segment_) return own.position < result.position;
    return definitions_[operand] == 1 && own.step != nullptr && own.position < result.position &&
           (own.segment == result.segment || !in_loop_[own.segment]);
  }

  std::optional<u64> constant(Value value) const {
    const auto found = draft_.constants.find(value);
    return found == draft_.constants.end() ? std::nullopt : std::optional(found->second);
  }

  // Replaces the index by what it was made from. False if that is not possible.
  bool take_apart(Affine& address) const {
    const Definition& made = latest_[address.index];
    if (made.step == nullptr || made.step->row == nullptr) return false;
    if (made.segment != segment_ && definitions_[address.index] != 1) return false;
    const auto is = [&](auto... names) { return ((made.step->row == find_row(names)) || ...); };
    std::vector<Value> inputs = made.step->inputs;
    u64 factor = 1;
    std::optional<Value> term;
    if (is("add.b32", "add.b64")) {
      if (levels_[inputs[0]] < Level::thread) std::swap(inputs[0], inputs[1]);
      term = inputs[1];
    } else if (is("shl.b32", "shl.b64")) {
      factor = u64{1} << std::min<u64>(constant(inputs[1]).value_or(63), 63);
    } else if (is("mul.lo.b32", "mul.lo.b64", "mul.wide.s32", "mul.wide.u32", "mad.lo.b32", "mad.wide.s32",
                  "mad.wide.u32")) {
      factor = constant(inputs[1]).value_or(0);
      if (inputs.size() == 3) term = inputs[2];
    } else if (!is("widen.s32", "widen.u32")) {
      return false;
    }
    if (term && (levels_[*term] >= Level::thread || address.scale != 1 || address.terms.size() == most_terms))
      return false;
    if (factor == 0 || factor > largest_scale / address.scale || !is_unchanged(inputs[0], made)) return false;
    if (term) address.terms.push_back(*term);
    if (draft_.widths[inputs[0]] != draft_.widths[address.index]) {
      address.kind = is_signed(made.step->row->arguments[0]) ? IndexKind::signed_word : IndexKind::unsigned_word;
    }
    address.index = inputs[0];
    address.scale *= factor;
    return true;
  }

  Draft& draft_;
  const std::vector<Level>& levels_;
  const std::vector<u32>& definitions_;
  std::vector<Definition> latest_;  // by Value
  std::vector<bool> in_loop_;       // by segment
  u32 segment_ = 0, position_ = 0;
  std::map<std::tuple<Value, u32, IndexKind, u64, u32>, Value> shapes_;
};

}  // namespace

void fold_addresses(Draft& draft, const std::vector<Level>& levels, const std::vector<u32>& definitions) {
  Folder(draft, levels, definitions).fold();
}

}  // namespace warpgauge::emulator
