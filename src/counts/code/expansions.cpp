#include "counts/code/expansions.hpp"

#include <algorithm>
#include <charconv>

#include "base/dim3.hpp"

namespace warpgauge::counts {
namespace {

using ptx::Opcode;
using ptx::Type;

// An exact division or root: an estimate, Newton steps, and a branch around the rare cases with its two markers.
constexpr Work exact_float{.issue = 10, .fp32 = 4, .integer = 2, .special = 1, .steps = 15};
constexpr Work exact_float_division{.issue = 10, .fp32 = 5, .special = 2, .steps = 16};
constexpr Work exact_double{.issue = 16, .fp32 = 1, .fp64 = 8, .integer = 2, .multiply = 1, .special = 1, .steps = 30};
constexpr Work double_reciprocal{.issue = 11, .fp64 = 5, .integer = 2, .special = 1, .steps = 20};
constexpr Work denormal_scaling{.issue = 3, .fp32 = 2, .integer = 1, .steps = 4};
constexpr Work integer_quotient{.issue = 9, .integer = 4.5, .multiply = 4.5, .steps = 12};
constexpr Work wide_division{.issue = 85, .integer = 40, .multiply = 45, .special = 1, .convert64 = 2, .steps = 75};

Work transcendental(const ptx::Instruction& instruction, Type type) {
  const Opcode opcode = instruction.opcode;
  const bool exact = !instruction.has("approx") && !instruction.has("full");
  if (type == Type::f64) {
    if (!exact && instruction.has("ftz")) return one::special;
    return opcode == Opcode::rcp || opcode == Opcode::rsqrt ? double_reciprocal : exact_double;
  }
  if (exact) return opcode == Opcode::div ? exact_float_division : exact_float;
  if (opcode == Opcode::sin || opcode == Opcode::cos) return one::fp32 + one::special;
  const bool scaled = !instruction.has("ftz") && type == Type::f32 && opcode != Opcode::tanh;
  return one::special + (opcode == Opcode::div ? one::fp32 : Work{}) + (scaled ? denormal_scaling : Work{});
}

Work integer_division(Type type) {
  if (ptx::size_of(type) == 8) return wide_division;
  return integer_reciprocal + integer_quotient + one::integer * (ptx::is_signed(type) ? 6 : 0);
}

Work conversion(const ptx::Instruction& instruction) {
  const Type to = instruction.type(), from = instruction.types.empty() ? to : instruction.types.back();
  const std::uint32_t to_bytes = ptx::size_of(to), from_bytes = ptx::size_of(from);
  if (!ptx::is_float(to) && !ptx::is_float(from)) {
    const bool sign_extends = ptx::is_signed(from) && to_bytes > from_bytes;
    return sign_extends ? one::integer : Work{};
  }
  if (to_bytes == 8 || from_bytes == 8) return one::convert64;
  if (!ptx::is_float(from)) return from_bytes == 4 && instruction.has("rn") ? one::integer : one::special;
  const bool to_whole = std::ranges::any_of(std::array{"rni", "rzi", "rmi", "rpi"},
                                            [&](const char* mode) { return instruction.has(mode); });
  if (to_whole) return one::special;
  return to == Type::f32 ? one::fp32 : one::integer;
}

Work multiplication(const ptx::Instruction& instruction, Type type) {
  if (ptx::size_of(type) == 8) return one::multiply * (instruction.has("hi") ? 7 : 3) + one::integer;
  Work work = one::multiply;
  if (instruction.has("hi") || instruction.has("wide")) work.multiply = 2;
  return work;
}

// 2 m n k, from a word such as m16n8k16.
float matrix_flops(const ptx::Instruction& instruction) {
  for (const std::string_view word : instruction.words()) {
    if (word.size() < 6 || word[0] != 'm' || word[1] < '0' || word[1] > '9') continue;
    float flops = 2;
    for (const char *next = word.data(), *end = next + word.size(); next < end;) {
      int extent = 1;
      next = std::from_chars(next + 1, end, extent).ptr;
      flops *= static_cast<float>(extent);
    }
    return flops;
  }
  return 0;
}

bool multiplies_matrices(const ptx::Instruction& instruction) {
  return instruction.opcode == Opcode::mma || (instruction.opcode == Opcode::wmma && instruction.has("mma"));
}

Work matrix_product(const ptx::Instruction& instruction) {
  const bool bytes =
      instruction.has("s8") || instruction.has("u8") || instruction.has("e4m3") || instruction.has("e5m2");
  const float slowness = instruction.has("f64") ? 16 : instruction.has("tf32") ? 2 : bytes ? 0.5F : 1;
  const float units = slowness * matrix_flops(instruction) / static_cast<float>(tensor_unit_flops);
  return {.issue = std::max(units, 1.0F), .tensor = units, .steps = 8};
}

Work float_arithmetic(Type type) { return type == Type::f64 ? one::fp64 : one::fp32; }

}  // namespace

Work expansion_of(const ptx::Instruction& instruction, Type type) {
  const bool real = ptx::is_float(type);
  const float words = ptx::size_of(type) == 8 ? 2 : 1;
  if (multiplies_matrices(instruction)) return matrix_product(instruction);
  // clang-format off
  switch (instruction.opcode) {
    case Opcode::add: case Opcode::sub: case Opcode::neg: case Opcode::addc: case Opcode::subc:
      return real ? float_arithmetic(type) : one::either * words;
    case Opcode::mul: case Opcode::mad: case Opcode::fma: case Opcode::madc: case Opcode::mul24: case Opcode::mad24:
    case Opcode::dp2a: case Opcode::dp4a:
      return real ? float_arithmetic(type) : multiplication(instruction, type);
    case Opcode::div: case Opcode::rem:
      return real ? transcendental(instruction, type) : integer_division(type);
    case Opcode::rcp: case Opcode::sqrt: case Opcode::rsqrt: case Opcode::sin: case Opcode::cos: case Opcode::ex2:
    case Opcode::lg2: case Opcode::tanh:
      return transcendental(instruction, type);
    case Opcode::min: case Opcode::max:
      return type == Type::f64 ? one::fp64 + one::integer * 3 : one::integer * words * words;
    case Opcode::setp: case Opcode::set: case Opcode::testp:
      return type == Type::f64 ? one::fp64 : one::integer * words;
    case Opcode::cvt:
      return conversion(instruction);
    case Opcode::popc: case Opcode::clz: case Opcode::bfind: case Opcode::brev:
      return one::special * words;
    case Opcode::shfl: case Opcode::redux: case Opcode::match:
      return one::memory + Work{.steps = 6};
    case Opcode::wmma:
      return one::memory * 4;
    case Opcode::ld: case Opcode::ldu: case Opcode::st: case Opcode::atom: case Opcode::red: case Opcode::cp:
    case Opcode::ldmatrix: case Opcode::stmatrix: case Opcode::tex: case Opcode::tld4: case Opcode::suld:
    case Opcode::sust: case Opcode::mbarrier: case Opcode::prefetch:
      return instruction.space == ptx::Space::constant ? one::other : one::memory;
    case Opcode::bra: case Opcode::brx: case Opcode::ret: case Opcode::exit: case Opcode::bar: case Opcode::barrier:
    case Opcode::membar: case Opcode::fence: case Opcode::nanosleep: case Opcode::trap:
      return one::other;
    case Opcode::call:
      return one::other * 4;
    case Opcode::mov: case Opcode::shl:
      return one::either * words;
    case Opcode::cvta:
      return {};
    default:
      return one::integer * words;
  }
  // clang-format on
}

Flops flops_of(const ptx::Instruction& instruction) {
  if (multiplies_matrices(instruction)) return {.tensor = matrix_flops(instruction) / warp_size};
  const Opcode opcode = instruction.opcode;
  const bool single = opcode == Opcode::add || opcode == Opcode::sub || opcode == Opcode::mul ||
                      opcode == Opcode::div || opcode == Opcode::rcp || opcode == Opcode::sqrt ||
                      opcode == Opcode::rsqrt;
  const float flops = opcode == Opcode::fma || opcode == Opcode::mad ? 2 : single ? 1 : 0;
  switch (instruction.type()) {
    case Type::f64: return {.fp64 = flops};
    case Type::f32: return {.fp32 = flops};
    case Type::f16:
    case Type::bf16: return {.fp16 = flops};
    case Type::f16x2:
    case Type::bf16x2: return {.fp16 = 2 * flops};
    default: return {};
  }
}

}  // namespace warpgauge::counts
