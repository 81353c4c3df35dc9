#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpgauge::ptx {

// The first word of an instruction. C++ keywords take a prefix: `and` is bit_and.
// clang-format off
enum class Opcode : std::uint8_t {
  unknown, abs, activemask, add, addc, stack_alloc, bit_and, applypriority, atom, bar, barrier, bfe, bfi, bfind, bmsk,
  bra, brev, brkpt, brx, call, clz, cnot, copysign, cos, cp, createpolicy, cvt, cvta, discard, div, dp2a, dp4a, elect,
  ex2, exit, fence, fma, fns, griddepcontrol, isspacep, ld, ldmatrix, ldu, lg2, lop3, mad, mad24, madc, match, max,
  mbarrier, membar, min, mma, mov, movmatrix, mul, mul24, nanosleep, neg, bit_not, bit_or, pmevent, popc, prefetch,
  prefetchu, prmt, rcp, red, redux, rem, ret, rsqrt, sad, selp, set, setp, shf, shfl, shl, shr, sin, slct, sqrt, st,
  stackrestore, stacksave, stmatrix, sub, subc, suld, sust, szext, tanh, testp, tex, tld4, trap, video, vote, wgmma,
  wmma, bit_xor
};

enum class Type : std::uint8_t {
  none, pred, b8, b16, b32, b64, b128, u8, u16, u32, u64, s8, s16, s32, s64, f16, f16x2, bf16, bf16x2, tf32, f32, f64,
  u16x2, s16x2, e4m3, e5m2, e4m3x2, e5m2x2, b1, u4, s4
};
// clang-format on

enum class Space : std::uint8_t { generic, global, shared, local, constant, param };

Opcode opcode_named(std::string_view word);
Type type_named(std::string_view word);  // "f32"; none if the word is no type
std::optional<Space> space_named(std::string_view word);
std::string_view name_of(Type type);
std::string_view name_of(Space space);
std::uint32_t size_of(Type type);  // in bytes; 0 for pred and for types under a byte
bool is_float(Type type);
bool is_signed(Type type);

struct Operand {
  enum class Kind : std::uint8_t {
    sink,      // _
    reg,       // Function::registers[index]
    integer,   // value
    float32,   // value holds the bits
    float64,   // value holds the bits
    variable,  // Function::variables[index], plus value
    label,     // Function::labels[index]
    symbol,    // name, plus value: a module's variable or function, or a special register such as %tid.x
    address,   // [elements[0] + value]; a texture's further parts follow in elements
    list,      // {a, b}, (a, b) or a|b
  };

  Kind kind = Kind::sink;
  bool negated = false;  // !p, or -a in a video instruction
  std::uint32_t index = 0;
  std::int64_t value = 0;
  std::string name;  // of a symbol; for a register, a selector such as "b0"
  std::vector<Operand> elements;
};

// The bits of an integer, float32 or float64 operand where a value of this type is wanted.
std::uint64_t constant_bits(const Operand& constant, Type type);

inline constexpr std::uint32_t no_location = ~0U;

struct Instruction {
  Opcode opcode = Opcode::unknown;
  std::string name;              // as written: "ld.global.nc.v4.f32"
  std::vector<Type> types;       // in the order written: cvt has the result's first
  Space space = Space::generic;  // the first one named
  std::uint8_t vector_size = 1;
  std::optional<Operand> guard;   // @p or @!p
  std::vector<Operand> operands;  // a call's are always (results), callee, (arguments)
  std::uint32_t ptx_line = 0;
  std::uint32_t location = no_location;  // in Module::locations

  Type type() const { return types.empty() ? Type::none : types.front(); }
  bool has(std::string_view modifier) const;    // has("wide"), has("approx")
  std::vector<std::string_view> words() const;  // the name, split at its dots
  bool has_result() const;                      // whether operands[0] is written

  // Indices in Function::registers. The guard counts as read.
  std::vector<std::uint32_t> registers_read() const;
  std::vector<std::uint32_t> registers_written() const;
};

}  // namespace warpgauge::ptx
