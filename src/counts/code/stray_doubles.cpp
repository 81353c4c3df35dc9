// Double arithmetic is meant if it comes from or goes to doubles in memory, or a double that a loop carries along.
// What is left starts from floats and ends in floats: usually a constant or a function's name that lacks its `f`.

#include <algorithm>

#include "counts/code/expansions.hpp"
#include "counts/code/passes.hpp"

namespace warpgauge::counts {
namespace {

using ptx::Opcode;
using ptx::Type;

bool has_double(const ptx::Instruction& instruction) { return std::ranges::count(instruction.types, Type::f64) > 0; }

bool narrows(const ptx::Instruction& instruction) {
  return instruction.opcode == Opcode::cvt && has_double(instruction) && instruction.type() == Type::f32;
}

bool widens(const ptx::Instruction& instruction) {
  return instruction.opcode == Opcode::cvt && instruction.type() == Type::f64 && instruction.types.back() == Type::f32;
}

// The math library reads its coefficients from tables of doubles.
std::vector<bool> table_reads(const Flow& flow) {
  std::vector<bool> marked(flow.size());
  for (Index index = 0; index < flow.size(); ++index) {
    marked[index] = std::ranges::any_of(
        flow[index].operands, [](const ptx::Operand& operand) { return operand.name.starts_with("__cudart"); });
  }
  flow.spread(marked, Flow::Towards::users,
              [&](Index index) { return !accesses_memory(flow[index]) && has_double(flow[index]); });
  return marked;
}

// Not a counter, which the compiler makes a double itself rather than convert it in every round.
bool is_carried(const Flow& flow, Index index) {
  if (flow[index].opcode == Opcode::add && flow.reads[index] == flow.writes[index] &&
      flow.constant(flow[index].operands.back()))
    return false;
  const Flow::Loop* loop = flow.innermost_loop(index);
  return loop != nullptr && std::ranges::any_of(flow.writes[index], [&](std::uint32_t written) {
           const Flow::Register& value = flow.registers[written];
           return flow.function.registers[written] == Type::f64 && !loop->holds(value.writers.front()) &&
                  std::ranges::any_of(value.readers,
                                      [&](Index reader) { return loop->holds(reader) && reader <= index; });
         });
}

bool moves_data(const Flow& flow, Index index) {
  const ptx::Instruction& instruction = flow[index];
  if (instruction.space != ptx::Space::param) {
    return accesses_memory(instruction) && (has_double(instruction) || instruction.type() == Type::b64);
  }
  const ptx::Operand* address = address_of(instruction);
  const bool own =
      address != nullptr && address->elements[0].index < flow.function.parameter_count + flow.function.result_count;
  return own && !flow.function.is_kernel && has_double(instruction);
}

// Values that are passed to a function are taken to be as meant as what comes back from it.
void join_across_calls(const Flow& flow, std::vector<bool>& meant) {
  const auto passes = [&](Index index) {
    return flow[index].space == ptx::Space::param || flow[index].opcode == Opcode::call;
  };
  for (Index call = 0; call < flow.size(); ++call) {
    if (flow[call].opcode != Opcode::call) continue;
    Index first = call, end = call;
    while (first > 0 && passes(first - 1)) --first;
    while (end < flow.size() && passes(end)) ++end;
    if (std::count(meant.begin() + first, meant.begin() + end, true) > 0)
      std::fill(meant.begin() + first, meant.begin() + end, true);
  }
}

std::vector<bool> meant_doubles(const Flow& flow) {
  const std::vector<bool> tables = table_reads(flow);
  std::vector<bool> meant(flow.size());
  for (Index index = 0; index < flow.size(); ++index) {
    meant[index] = (moves_data(flow, index) && !tables[index]) || is_carried(flow, index);
  }
  const auto is_float_code = [&](Index index) {
    return accesses_memory(flow[index]) || (flow[index].type() == Type::f32 && !narrows(flow[index])) ||
           widens(flow[index]);
  };
  for (std::vector<bool> before; before != meant;) {
    before = meant;
    flow.spread(meant, Flow::Towards::users, is_float_code);
    flow.spread(meant, Flow::Towards::sources,
                [&](Index index) { return !has_double(flow[index]) && flow[index].opcode != Opcode::mov; });
    join_across_calls(flow, meant);
  }
  return meant;
}

// A polynomial for floats has about half the terms of one for doubles, and needs no table.
Work in_single_precision(const Flow& flow, Index index, const Work& work) {
  const ptx::Instruction& instruction = flow[index];
  if (narrows(instruction) || widens(instruction) || accesses_memory(instruction) || work.issue == 0) return {};
  if (instruction.opcode == Opcode::cvt) return one::integer;
  const bool polynomial = is_math_library(flow.function) || (instruction.opcode == Opcode::fma && work.issue > 1);
  return expansion_of(instruction, Type::f32) * (polynomial ? 0.5F : 1);
}

}  // namespace

bool find_stray_doubles(const Flow& flow, std::span<Entry> entries, bool called_with_strays) {
  const bool library = is_math_library(flow.function);
  if (std::ranges::none_of(flow.function.instructions, has_double) || (library && !called_with_strays)) return false;
  const std::vector<bool> meant = library ? std::vector<bool>(flow.size()) : meant_doubles(flow);
  std::vector<Index> strays;
  bool meets_floats = false;
  for (Index index = 0; index < flow.size(); ++index) {
    const ptx::Instruction& instruction = flow[index];
    if (!has_double(instruction) || meant[index] || entries[index].costly == MathKind::large_angle) continue;
    meets_floats |= widens(instruction) || narrows(instruction);
    if (instruction.space != ptx::Space::param) strays.push_back(index);
  }
  if (!library && !meets_floats) return false;
  for (const Index index : strays) {
    entries[index].stray_double = entries[index].work - in_single_precision(flow, index, entries[index].work);
  }
  return true;
}

}  // namespace warpgauge::counts
