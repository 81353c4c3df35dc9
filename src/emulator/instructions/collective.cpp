// Instructions in which the lanes of a warp see each other's values. The slots of each are its results, the shared
// value, the mask of members, and any further operands.

#include <algorithm>
#include <functional>

#include "base/error.hpp"
#include "emulator/instructions/families.hpp"
#include "emulator/instructions/special_registers.hpp"
#include "emulator/lanes/lanewise.hpp"
#include "emulator/lanes/shuffle.hpp"
#include "emulator/run/state.hpp"

namespace warpgauge::emulator {
namespace {

// Calls `action` once for each set of active lanes that name the same members, with those members that are present.
template <class Action>
void for_each_party(const Context& context, const LaneMask* members, Action action) {
  const LaneMask present = context.exchange.values ? context.exchange.lanes : context.lanes;
  for (LaneMask left = context.lanes; left != 0;) {
    const LaneMask named = members[first_lane(left)];
    LaneMask party = 0;
    for (u32 lane = 0; lane < warp_size; ++lane) party |= members[lane] == named ? lane_bits[lane] : 0;
    action(party & left, named & present);
    left &= ~party;
  }
}

template <class T>
void fill_lanes(T* values, LaneMask lanes, T value) {
  for (u32 lane = 0; lane < warp_size; ++lane) values[lane] = (lanes & lane_bits[lane]) != 0 ? value : values[lane];
}

void set_lanes(LaneMask& mask, LaneMask lanes, bool truth) { mask = truth ? mask | lanes : mask & ~lanes; }

template <class Decide>
void vote(const Op& op, Banks banks, Context& context) {
  const LaneMask in_favour = *shared_values<LaneMask>(context, banks, op.slots[1]);
  for_each_party(context, banks.at<LaneMask>(op.slots[2]), [&](LaneMask party, LaneMask members) {
    const auto result = Decide{}(in_favour & members, members);
    if constexpr (std::is_same_v<decltype(result), const bool>) {
      set_lanes(*banks.at<LaneMask>(op.slots[0]), party, result);
    } else {
      fill_lanes(banks.at<u32>(op.slots[0]), party, result);
    }
  });
}

template <class T>
LaneMask lanes_holding(const T* values, T value) {
  LaneMask equal = 0;
  for (u32 lane = 0; lane < warp_size; ++lane) equal |= values[lane] == value ? lane_bits[lane] : 0;
  return equal;
}

template <class T, bool needs_all>
void match(const Op& op, Banks banks, Context& context) {
  const T* values = shared_values<T>(context, banks, op.slots[2]);
  std::array<LaneMask, warp_size> results{};
  LaneMask unanimous = 0;
  for_each_party(context, banks.at<LaneMask>(op.slots[3]), [&](LaneMask party, LaneMask members) {
    while (party != 0) {
      const LaneMask equal = lanes_holding(values, values[first_lane(party)]), peers = equal & members;
      fill_lanes(results.data(), party & equal, needs_all && peers != members ? 0 : peers);
      set_lanes(unanimous, party & equal, peers == members);
      party &= ~equal;
    }
  });
  copy_lanes(banks.at<LaneMask>(op.slots[0]), results.data());
  *banks.at<LaneMask>(op.slots[1]) = unanimous;
}

template <class T, class Combine>
void reduce(const Op& op, Banks banks, Context& context) {
  const T* values = shared_values<T>(context, banks, op.slots[1]);
  std::array<T, warp_size> results{};
  for_each_party(context, banks.at<LaneMask>(op.slots[2]), [&](LaneMask party, LaneMask members) {
    T total = values[first_lane(members | (members == 0 ? party : 0))];
    for_each_lane(members & (members - 1), [&](u32 lane) { total = Combine{}(total, values[lane]); });
    fill_lanes(results.data(), party, total);
  });
  copy_lanes(banks.at<T>(op.slots[0]), results.data());
}

void elect(const Op& op, Banks banks, Context& context) {
  LaneMask leaders = 0;
  for_each_party(context, banks.at<LaneMask>(op.slots[3]), [&](LaneMask party, LaneMask members) {
    fill_lanes(banks.at<u32>(op.slots[0]), party, first_lane(members));
    leaders |= members & -members;
  });
  *banks.at<LaneMask>(op.slots[1]) = leaders;
}

void read_active_mask(const Op& op, Banks banks, Context& context) {
  std::fill_n(banks.at<LaneMask>(op.slots[0]), warp_size, context.lanes);
}

struct Collective {
  Opcode opcode;
  std::string_view modifier;
  Type type;
  Handlers handlers;
  std::vector<Width> results;
};

using All = decltype([](LaneMask in_favour, LaneMask members) { return in_favour == members; });
using Any = decltype([](LaneMask in_favour, LaneMask) { return in_favour != 0; });
using Uniform = decltype([](LaneMask in_favour, LaneMask members) { return in_favour == 0 || in_favour == members; });
using Ballot = decltype([](LaneMask in_favour, LaneMask) { return in_favour; });
using Smaller = decltype([](auto a, auto b) { return std::min(a, b); });
using Larger = decltype([](auto a, auto b) { return std::max(a, b); });

std::vector<Collective> collectives() {
  const std::vector<Width> truth = {Width::predicate}, word = {Width::word}, both = {Width::word, Width::predicate};
  return {
      {Opcode::shfl, "up", Type::b32, shuffle_handlers(), word},
      {Opcode::shfl, "down", Type::b32, shuffle_handlers(), word},
      {Opcode::shfl, "bfly", Type::b32, shuffle_handlers(), word},
      {Opcode::shfl, "idx", Type::b32, shuffle_handlers(), word},
      {Opcode::vote, "all", Type::pred, cold<vote<All>>, truth},
      {Opcode::vote, "any", Type::pred, cold<vote<Any>>, truth},
      {Opcode::vote, "uni", Type::pred, cold<vote<Uniform>>, truth},
      {Opcode::vote, "ballot", Type::b32, cold<vote<Ballot>>, word},
      {Opcode::match, "any", Type::b32, cold<match<u32, false>>, both},
      {Opcode::match, "any", Type::b64, cold<match<u64, false>>, both},
      {Opcode::match, "all", Type::b32, cold<match<u32, true>>, both},
      {Opcode::match, "all", Type::b64, cold<match<u64, true>>, both},
      {Opcode::redux, "add", Type::u32, cold<reduce<u32, std::plus<>>>, word},
      {Opcode::redux, "add", Type::s32, cold<reduce<u32, std::plus<>>>, word},
      {Opcode::redux, "min", Type::u32, cold<reduce<u32, Smaller>>, word},
      {Opcode::redux, "min", Type::s32, cold<reduce<s32, Smaller>>, word},
      {Opcode::redux, "max", Type::u32, cold<reduce<u32, Larger>>, word},
      {Opcode::redux, "max", Type::s32, cold<reduce<s32, Larger>>, word},
      {Opcode::redux, "and", Type::b32, cold<reduce<u32, std::bit_and<>>>, word},
      {Opcode::redux, "or", Type::b32, cold<reduce<u32, std::bit_or<>>>, word},
      {Opcode::redux, "xor", Type::b32, cold<reduce<u32, std::bit_xor<>>>, word},
      {Opcode::elect, "sync", Type::none, cold<elect>, both},
      {Opcode::bar, "warp", Type::none, {}, {}},
  };
}

Value active_mask(Builder& builder) {
  return builder.compute(Width::word, {.handlers = cold<read_active_mask>, .level = Level::thread});
}

}  // namespace

void behind_gate(Builder& builder, Value members, Value shared, u32 kind, const std::function<void()>& add_steps) {
  builder.end_segment(ExitKind::gate, {members, shared}, kind);
  add_steps();
  builder.end_segment(ExitKind::jump);
}

void behind_warp_gate(Builder& builder, const std::function<void()>& add_steps) {
  behind_gate(builder, builder.constant(all_lanes), builder.constant(0), ~builder.id(), add_steps);
}

void lower_collective(Builder& builder) {
  const ptx::Instruction& instruction = builder.instruction();
  if (instruction.opcode == Opcode::activemask) return builder.write(active_mask(builder), Type::b32);
  const std::vector<Collective> known = collectives();
  const auto found = std::ranges::find_if(known, [&](const Collective& each) {
    return each.opcode == instruction.opcode && each.type == instruction.type() && builder.has(each.modifier);
  });
  if (found == known.end()) throw Error("it has no such form");

  const std::size_t last = builder.operand_count() - 1;
  const Type shared_type = instruction.opcode == Opcode::vote ? Type::pred : found->type;
  const Value shared = shared_type == Type::none ? builder.constant(0) : builder.read(1, shared_type);
  const Value members = builder.has("sync") ? builder.read(last, Type::b32) : active_mask(builder);
  Step step{.handlers = found->handlers, .inputs = {shared, members}, .level = Level::effect};
  std::vector<Value> results;
  if (instruction.opcode == Opcode::shfl) {
    const std::vector<Value> controls = {read_special_register(builder, "%laneid"), builder.read(2, Type::b32),
                                         builder.read(3, Type::b32)};
    step.inputs.push_back(builder.apply(fmt::format("source.{}", found->modifier), controls));
    results.push_back(builder.apply("setp.lt.u32", {step.inputs.back(), builder.constant(warp_size)}));
  }
  for (const Width width : found->results) step.outputs.push_back(builder.fresh(width));

  results.insert(results.begin(), step.outputs.begin(), step.outputs.end());
  behind_gate(builder, members, shared, found - known.begin(), [&] {
    if (results.empty()) return;
    builder.add(step);
    results.resize(std::min(results.size(), builder.parts(builder.operand(0)).size()));
    builder.write_each(builder.operand(0), results, Type::b32);
  });
}

}  // namespace warpgauge::emulator
