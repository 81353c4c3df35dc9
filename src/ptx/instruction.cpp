#include "ptx/instruction.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/text.hpp"

namespace warpgauge::ptx {
namespace {

// In the order of Opcode.
constexpr std::string_view opcode_names =
    "?.abs.activemask.add.addc.alloca.and.applypriority.atom.bar.barrier.bfe.bfi.bfind.bmsk."
    "bra.brev.brkpt.brx.call.clz.cnot.copysign.cos.cp.createpolicy.cvt.cvta.discard.div.dp2a.dp4a.elect."
    "ex2.exit.fence.fma.fns.griddepcontrol.isspacep.ld.ldmatrix.ldu.lg2.lop3.mad.mad24.madc.match.max."
    "mbarrier.membar.min.mma.mov.movmatrix.mul.mul24.nanosleep.neg.not.or.pmevent.popc.prefetch."
    "prefetchu.prmt.rcp.red.redux.rem.ret.rsqrt.sad.selp.set.setp.shf.shfl.shl.shr.sin.slct.sqrt.st."
    "stackrestore.stacksave.stmatrix.sub.subc.suld.sust.szext.tanh.testp.tex.tld4.trap.video.vote.wgmma."
    "wmma.xor";
static_assert(std::ranges::count(opcode_names, '.') == static_cast<int>(Opcode::bit_xor));

constexpr std::string_view video_names =
    "vadd.vsub.vabsdiff.vmin.vmax.vshl.vshr.vmad.vset.vadd2.vsub2.vavrg2.vabsdiff2.vmin2.vmax2.vset2."
    "vadd4.vsub4.vavrg4.vabsdiff4.vmin4.vmax4.vset4";

struct TypeFacts {
  std::string_view name;
  std::uint32_t bytes;
};

// In the order of Type.
constexpr auto type_facts = std::to_array<TypeFacts>(
    {{"", 0},      {"pred", 0}, {"b8", 1},     {"b16", 2},    {"b32", 4}, {"b64", 8}, {"b128", 16}, {"u8", 1},
     {"u16", 2},   {"u32", 4},  {"u64", 8},    {"s8", 1},     {"s16", 2}, {"s32", 4}, {"s64", 8},   {"f16", 2},
     {"f16x2", 4}, {"bf16", 2}, {"bf16x2", 4}, {"tf32", 4},   {"f32", 4}, {"f64", 8}, {"u16x2", 4}, {"s16x2", 4},
     {"e4m3", 1},  {"e5m2", 1}, {"e4m3x2", 2}, {"e5m2x2", 2}, {"b1", 0},  {"u4", 0},  {"s4", 0}});
static_assert(type_facts.size() == static_cast<std::size_t>(Type::s4) + 1);

constexpr auto space_names =
    std::to_array<std::string_view>({"generic", "global", "shared", "local", "const", "param"});

void collect_registers(const Operand& operand, std::vector<std::uint32_t>& registers) {
  if (operand.kind == Operand::Kind::reg) registers.push_back(operand.index);
  for (const Operand& element : operand.elements) collect_registers(element, registers);
}

}  // namespace

Opcode opcode_named(std::string_view word) {
  // Never destroyed: a program may launch kernels from its own static destructors.
  static const auto& opcodes = *[] {
    auto* table = new std::unordered_map<std::string_view, Opcode>;
    for (const std::string_view name : split(opcode_names, '.')) table->emplace(name, Opcode(table->size()));
    for (const std::string_view name : split(video_names, '.')) table->emplace(name, Opcode::video);
    return table;
  }();
  const auto found = opcodes.find(word);
  return found == opcodes.end() ? Opcode::unknown : found->second;
}

Type type_named(std::string_view word) {
  const auto* found = std::ranges::find(type_facts, word, &TypeFacts::name);
  return found == type_facts.end() ? Type::none : Type(found - type_facts.begin());
}

std::optional<Space> space_named(std::string_view word) {
  const auto* found = std::find(space_names.begin() + 1, space_names.end(), word.substr(0, word.find(':')));
  if (found == space_names.end()) return std::nullopt;
  return Space(found - space_names.begin());
}

std::string_view name_of(Type type) { return type_facts[static_cast<std::size_t>(type)].name; }
std::string_view name_of(Space space) { return space_names[static_cast<std::size_t>(space)]; }
std::uint32_t size_of(Type type) { return type_facts[static_cast<std::size_t>(type)].bytes; }

bool is_float(Type type) {
  return (type >= Type::f16 && type <= Type::f64) || (type >= Type::e4m3 && type <= Type::e5m2x2);
}

bool is_signed(Type type) { return name_of(type).starts_with('s'); }

bool Instruction::has(std::string_view modifier) const {
  for (auto at = name.find(modifier, 1); at != std::string::npos; at = name.find(modifier, at + 1)) {
    const std::size_t end = at + modifier.size();
    if (name[at - 1] == '.' && (end == name.size() || name[end] == '.')) return true;
  }
  return false;
}

std::vector<std::string_view> Instruction::words() const { return split(name, '.'); }

bool Instruction::has_result() const {
  if (operands.empty() || operands[0].kind == Operand::Kind::address) return false;
  switch (opcode) {
    case Opcode::bar:
    case Opcode::barrier: return has("red");
    case Opcode::bra:
    case Opcode::brx:
    case Opcode::cp:
    case Opcode::nanosleep:
    case Opcode::pmevent:
    case Opcode::stackrestore: return false;
    default: return true;
  }
}

std::vector<std::uint32_t> Instruction::registers_read() const {
  std::vector<std::uint32_t> registers;
  if (guard) collect_registers(*guard, registers);
  for (std::size_t i = has_result() ? 1 : 0; i < operands.size(); ++i) collect_registers(operands[i], registers);
  return registers;
}

std::vector<std::uint32_t> Instruction::registers_written() const {
  std::vector<std::uint32_t> registers;
  if (has_result()) collect_registers(operands[0], registers);
  return registers;
}

}  // namespace warpgauge::ptx
