// PTX is not what the GPU runs. Here each instruction is looked at beside its neighbours, for what ptxas folds into
// them, and for what it must add.

#include <algorithm>
#include <map>

#include "counts/code/expansions.hpp"
#include "counts/code/passes.hpp"

namespace warpgauge::counts {
namespace {

using ptx::Opcode;
using ptx::Type;
using Kind = ptx::Operand::Kind;

bool is_sum(const ptx::Instruction& instruction) {
  return instruction.opcode == Opcode::add || instruction.opcode == Opcode::sub;
}

bool is_logic(const ptx::Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  return opcode == Opcode::bit_and || opcode == Opcode::bit_or || opcode == Opcode::bit_xor ||
         opcode == Opcode::bit_not;
}

class Lowering {
 public:
  explicit Lowering(const Flow& flow) : flow_(flow), hosts_(flow.size()) {
    for (Index index = 0; index < flow.size(); ++index) {
      for (const std::int64_t bits : wide_constants(index)) ++constant_uses_[bits];
    }
  }

  Work work_of(Index index) {
    const ptx::Instruction& instruction = flow_[index];
    if (instruction.operands.size() >= 2 && folds(index)) return {};
    switch (instruction.opcode) {
      case Opcode::mov: return move(index);
      case Opcode::bra: return branch(index);
      case Opcode::ld:
      case Opcode::st:
        if (instruction.space == ptx::Space::param) return flow_.function.is_kernel ? one::other : Work{};
        break;
      case Opcode::div:
      case Opcode::rem:
        if (reciprocal_is_known(index)) return expansion_of(instruction, instruction.type()) - integer_reciprocal;
        break;
      case Opcode::add:
        if (hosts_[index] && instruction.type() == Type::s64) return scaled_address(index);
        break;
      default: break;
    }
    return expansion_of(instruction, instruction.type()) + constant_loads(index);
  }

 private:
  // Whether every user of the result satisfies `can_host`, and has room for one more operation. They then take it on.
  template <class Test>
  bool absorbed(Index index, std::size_t most_users, Test can_host) {
    const std::vector<Index>& users = flow_.users(index);
    const auto fits = [&](Index user) { return !hosts_[user] && can_host(flow_[user]); };
    if (hosts_[index] || users.empty() || users.size() > most_users || !std::ranges::all_of(users, fits)) return false;
    for (const Index user : users) hosts_[user] = true;
    return true;
  }

  bool folds(Index index) {
    constexpr std::size_t any_number = 64;
    const ptx::Instruction& instruction = flow_[index];
    const Type type = instruction.type();
    const auto unrounded_sum = [](const ptx::Instruction& user) { return is_sum(user) && !user.has("rn"); };
    if (is_logic(instruction)) return type == Type::pred || absorbed(index, 1, is_logic);
    switch (instruction.opcode) {
      case Opcode::neg: return true;
      case Opcode::abs: return ptx::is_float(type);
      case Opcode::cvt: return instruction.has("sat") && type == instruction.types.back() && type == Type::f32;
      case Opcode::mul:
        if (ptx::is_float(type)) return !instruction.has("rn") && absorbed(index, 1, unrounded_sum);
        return !instruction.has("hi") && ptx::size_of(type) == 4 && absorbed(index, any_number, is_sum);
      case Opcode::shl: return flow_.constant(instruction.operands.back()) && absorbed(index, any_number, is_sum);
      case Opcode::add:
      case Opcode::sub:
        return !ptx::is_float(type) && (is_offset(index) || (type == Type::s32 && absorbed(index, 1, is_sum)));
      default: return false;
    }
  }

  bool is_offset(Index index) const {
    const std::vector<Index>& users = flow_.users(index);
    const auto addresses_by_it = [&](Index user) {
      const ptx::Operand* address = address_of(flow_[user]);
      return address != nullptr && flow_.writer(address->elements[0]) == index;
    };
    return flow_.constant(flow_[index].operands.back()) && !users.empty() &&
           std::ranges::all_of(users, addresses_by_it);
  }

  // A base plus a 32-bit index times a size is one instruction; a shifted 64-bit index takes two.
  Work scaled_address(Index index) const {
    const bool widened = std::ranges::any_of(flow_[index].operands, [&](const ptx::Operand& operand) {
      const auto source = flow_.writer(operand);
      return source && flow_[*source].has("wide");
    });
    return widened ? one::multiply : one::integer * 2;
  }

  // Copies vanish when registers are allotted, and constants become operands, except where two paths must agree.
  Work move(Index index) const {
    constexpr float special_register_steps = 6;
    const ptx::Instruction& instruction = flow_[index];
    if (instruction.operands.size() != 2) return {};
    const ptx::Operand& source = instruction.operands[1];
    if (source.kind == Kind::symbol && source.name.starts_with('%'))
      return {.issue = 1, .steps = special_register_steps};
    if (source.kind == Kind::reg || source.kind == Kind::list || flow_.writer(instruction.operands[0])) return {};
    return expansion_of(instruction, instruction.type());
  }

  // Where lanes may part, two more instructions mark where they meet again; one pair often serves two branches.
  Work branch(Index index) const {
    const auto target = flow_.branch_target(index);
    if (flow_.dropped_branch[index] || !target) return {};
    if (!flow_[index].guard) return one::other * 0.5;
    const bool exits = *target >= flow_.size() || flow_[*target].opcode == Opcode::ret;
    return one::other * (*target > index && !exits ? 1.5 : 1);
  }

  // A constant stays in registers if it is used often, or in a loop that has few.
  Work constant_loads(Index index) const {
    constexpr std::size_t often = 8, few = 4;
    const auto loaded = [&](std::int64_t bits) {
      return constant_uses_.at(bits) < often && (constant_uses_.size() > few || flow_.innermost_loop(index) == nullptr);
    };
    return one::other * static_cast<float>(2 * std::ranges::count_if(wide_constants(index), loaded));
  }

  // An instruction has room for the upper half of a double only. Any other is loaded first, a word at a time.
  std::vector<std::int64_t> wide_constants(Index index) const {
    std::vector<std::int64_t> constants;
    if (flow_[index].type() != Type::f64) return constants;
    for (const ptx::Operand& operand : flow_[index].operands) {
      const std::int64_t bits = flow_.constant(operand).value_or(0);
      if (static_cast<std::uint32_t>(bits) != 0) constants.push_back(bits);
    }
    return constants;
  }

  bool reciprocal_is_known(Index index) const {
    const ptx::Instruction& instruction = flow_[index];
    if (instruction.type() != Type::s32 && instruction.type() != Type::u32) return false;
    const auto divisor = instruction.operands.empty() ? std::nullopt : flow_.writer(instruction.operands.back());
    if (!divisor) return false;
    const Flow::Loop* loop = flow_.innermost_loop(index);
    return (loop != nullptr && !loop->holds(*divisor)) || std::ranges::any_of(flow_.users(*divisor), [&](Index user) {
             return user < index && (flow_[user].opcode == Opcode::div || flow_[user].opcode == Opcode::rem);
           });
  }

  const Flow& flow_;
  std::vector<bool> hosts_;  // has taken on another instruction's operation
  std::map<std::int64_t, std::size_t> constant_uses_;
};

}  // namespace

void lower(const Flow& flow, std::span<Entry> entries) {
  Lowering lowering(flow);
  for (Index index = 0; index < flow.size(); ++index) {
    entries[index].work = lowering.work_of(index);
    entries[index].flops = flops_of(flow[index]);
  }
  // Every kernel starts by loading its stack pointer and the descriptor of global memory.
  if (flow.function.is_kernel && !entries.empty()) entries[0].work = entries[0].work + one::other * 2;
}

}  // namespace warpgauge::counts
