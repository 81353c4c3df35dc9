// CUDA's math functions are inlined and leave no name in the PTX, so each is known by a constant that only it uses.

#include <algorithm>

#include "base/text.hpp"
#include "counts/code/expansions.hpp"
#include "counts/code/passes.hpp"

namespace warpgauge::counts {
namespace {

using ptx::Opcode;
using ptx::Type;

constexpr std::int64_t large_float_angle = 0x47CE4780;  // 105615: beyond it, sinf reduces with 192 bits of 2/pi

struct Signature {
  Opcode opcode;
  Type type;
  std::int64_t constant;
  MathKind kind;
  Work excess;  // over a few multiplications, or over the intrinsic
};

constexpr std::array signatures = {
    // powf, by a coefficient of its logarithm
    Signature{Opcode::fma,
              Type::f32,
              0x3A2C32E4,
              MathKind::power,
              {.issue = 72, .fp32 = 40, .integer = 20, .special = 3, .steps = 55}},
    // expf, by log2(e) / 252
    Signature{Opcode::fma, Type::f32, 0x3BBB989D, MathKind::accurate_function, {.issue = 4, .fp32 = 4, .steps = 4}},
    // logf, by the bits of 2/3
    Signature{Opcode::add,
              Type::s32,
              -0x3F2AAAAB,
              MathKind::accurate_function,
              {.issue = 19, .fp32 = 12, .integer = 7, .special = -1, .steps = 12}},
    // sinf, cosf and tanf, by 2/pi
    Signature{Opcode::mul,
              Type::f32,
              0x3F22F983,
              MathKind::accurate_function,
              {.issue = 22, .fp32 = 11, .integer = 8, .steps = 20}},
};

bool uses_constant(const Flow& flow, Index index, std::int64_t constant) {
  return std::ranges::any_of(flow[index].operands,
                             [&](const ptx::Operand& operand) { return flow.constant(operand) == constant; });
}

void mark(Entry& entry, MathKind kind, const Work& excess) {
  entry.costly = kind;
  entry.excess = excess;
}

void mark_division(const ptx::Instruction& instruction, Entry& entry) {
  if (!ptx::is_float(instruction.type()))
    return mark(entry, MathKind::integer_division, entry.work - one::multiply * 2);
  if (instruction.has("approx") || instruction.has("full")) return;
  if (instruction.type() == Type::f32) return mark(entry, MathKind::division, entry.work - one::special - one::fp32);
  if (instruction.opcode == Opcode::div) mark(entry, MathKind::division, entry.work - one::fp64);
}

// The long reduction is all that lies between the branch on the angle's size and that branch's target.
void mark_large_angle(const Flow& flow, Index comparison, std::span<Entry> entries) {
  constexpr std::ptrdiff_t longest_reduction = 200;
  for (const Index branch : flow.users(comparison)) {
    const auto rejoin = flow.branch_target(branch);
    if (!rejoin) continue;
    const std::vector<bool> inside = flow.reachable(branch + 1, [&](Index, Index to) { return to == *rejoin; });
    if (std::count(inside.begin(), inside.end(), true) > longest_reduction) continue;
    for (Index index = 0; index < flow.size(); ++index) {
      if (inside[index]) mark(entries[index], MathKind::large_angle, entries[index].work);
    }
  }
}

}  // namespace

void find_costly_math(const Flow& flow, std::span<Entry> entries) {
  if (is_math_library(flow.function)) {
    const bool angle = contains(flow.function.name, "trig_reduction");
    if (!angle && !contains(flow.function.name, "pow")) return;
    for (Entry& entry : entries) mark(entry, angle ? MathKind::large_angle : MathKind::power, entry.work);
    return;
  }
  for (Index index = 0; index < flow.size(); ++index) {
    const ptx::Instruction& instruction = flow[index];
    const Opcode opcode = instruction.opcode;
    if (opcode == Opcode::div || opcode == Opcode::rem || opcode == Opcode::rcp || opcode == Opcode::sqrt) {
      mark_division(instruction, entries[index]);
    }
    if (opcode == Opcode::setp && instruction.type() == Type::f32 && uses_constant(flow, index, large_float_angle)) {
      mark_large_angle(flow, index, entries);
    }
    for (const Signature& signature : signatures) {
      if (opcode == signature.opcode && instruction.type() == signature.type &&
          uses_constant(flow, index, signature.constant)) {
        mark(entries[index], signature.kind, signature.excess);
      }
    }
  }
}

}  // namespace warpgauge::counts
