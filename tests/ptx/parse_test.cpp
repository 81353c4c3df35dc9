#include <bit>

#include "ptx/module.hpp"
#include "support/support.hpp"

namespace warpgauge::ptx {
namespace {

using test::error_of;
using test::HasSubstr;
using testing::ElementsAre;
using Kind = Operand::Kind;

Module parse_after_header(const std::string& text) {
  return parse(".version 8.4\n.target sm_75\n.address_size 64\n" + text);
}

Function parse_kernel(const std::string& body) {
  return parse_after_header(".entry k() { .reg .b32 %r<9>; .reg .b64 %rd<9>; .reg .pred %p<9>;\n" + body + "}")
      .functions.at(0);
}

TEST(Parse, LaysOutParametersByAlignment) {
  const Module module = parse_after_header(
      ".visible .entry k(.param .u8 a, .param .align 16 .b8 b[20], .param .u64 .ptr .global .align 1 c)"
      ".maxntid 128, 2, 1 .minnctapersm 4 { ret; }");
  EXPECT_EQ(module.version, 84);
  EXPECT_EQ(module.target, 75);
  const Function& kernel = module.functions.at(0);
  ASSERT_EQ(kernel.parameter_count, 3);
  EXPECT_EQ(kernel.variables[1].offset, 16);
  EXPECT_EQ(kernel.variables[2].offset, 40);
  EXPECT_EQ(kernel.parameter_bytes, 48);
  EXPECT_EQ(kernel.max_threads, (Dim3{128, 2, 1}));
}

TEST(Parse, ReadsInitialValuesAndRelocations) {
  const Module module = parse_after_header(R"(
      .const .align 2 .s16 small[4] = {-2, 0x10};
      .global .attribute(.managed) .f32 real = 0.5;
      .weak .global .u64 pointers[] = {generic(real)+4, 7};
      .global .u8 packed[2] = {0xFF(small), 0xFF00(generic(small)+2)};
      .extern .shared .align 16 .b8 dynamic[];)");
  const std::vector<Variable>& variables = module.variables;
  EXPECT_EQ(variables[0].size, 8);
  EXPECT_THAT(variables[0].initial, ElementsAre(std::byte{0xFE}, std::byte{0xFF}, std::byte{0x10}, std::byte{0}));
  EXPECT_TRUE(variables[1].managed);
  EXPECT_EQ(variables[1].initial.at(3), std::byte{0x3F});
  EXPECT_EQ(variables[2].size, 16);
  EXPECT_EQ(variables[2].linkage, Linkage::weak);
  EXPECT_EQ(variables[2].relocations.at(0).symbol, "real");
  EXPECT_EQ(variables[2].relocations.at(0).addend, 4);
  EXPECT_EQ(variables[3].relocations.at(1).first_byte, 1);
  EXPECT_EQ(variables[4].size, 0);
}

TEST(Parse, ClassifiesAnInstruction) {
  const Instruction load =
      parse_kernel("@!%p1 ld.global.L1::no_allocate.v2.f32 {%r1, _}, [%rd1+-4*2];").instructions.at(0);
  EXPECT_EQ(load.opcode, Opcode::ld);
  EXPECT_EQ(load.space, Space::global);
  EXPECT_EQ(load.vector_size, 2);
  EXPECT_EQ(load.type(), Type::f32);
  EXPECT_TRUE(load.has("L1::no_allocate"));
  EXPECT_FALSE(load.has("v"));
  EXPECT_TRUE(load.guard->negated);
  EXPECT_EQ(load.operands[1].value, -8);
  EXPECT_EQ(load.ptx_line, 5);
  EXPECT_THAT(load.registers_read(), ElementsAre(0, 2));
  EXPECT_THAT(load.registers_written(), ElementsAre(1));
}

TEST(Parse, ReadsLiterals) {
  const std::vector<Operand> operands =
      parse_kernel("frobnicate 010, 0b11U, (1<<4)|3, 0f3F800000, -1.5e+1, WARP_SZ;").instructions.at(0).operands;
  EXPECT_EQ(operands[0].value, 8);
  EXPECT_EQ(operands[1].value, 3);
  EXPECT_EQ(operands[2].value, 19);
  EXPECT_EQ(constant_bits(operands[3], Type::f64), std::bit_cast<std::uint64_t>(1.0));
  EXPECT_EQ(constant_bits(operands[4], Type::f32), std::bit_cast<std::uint32_t>(-15.0F));
  EXPECT_EQ(operands[5].value, 32);
}

TEST(Parse, KeepsTheNamesOfInlineAssemblyApart) {
  const Function kernel = parse_kernel(R"(
      { .reg .pred p; AGAIN: setp.eq.u32 p|%p1, %r1, 0; @p bra AGAIN; }
      { .reg .pred p; AGAIN: @p bra AGAIN; bra OUT; }
      OUT:)");
  const auto target = [&](std::size_t i) {
    return kernel.labels[kernel.instructions[i].operands[0].index].instruction;
  };
  EXPECT_EQ(kernel.instructions[0].operands[0].kind, Kind::list);
  EXPECT_NE(kernel.instructions[1].guard->index, kernel.instructions[2].guard->index);
  EXPECT_EQ(target(1), 0);
  EXPECT_EQ(target(2), 2);
  EXPECT_EQ(target(3), 4);
}

TEST(Parse, FollowsInlinedLinesToTheOutermostCall) {
  const Module module = parse_after_header(R"(.entry k() {
      .loc 1 30 5
      .loc 2 100 3, function_name $a, inlined_at 1 30 5
      .loc 2 7 1, function_name $b+4, inlined_at 2 100 3
      ret; }
      .file 1 "/caf\303\251/a \"b\".cu"
      .file 2 "cuda.h", 1700000000, 99
      .section .debug_str { $a: .b8 1,0 })");
  const std::vector<SourceLine> lines = module.source_lines(module.functions[0].instructions[0]);
  ASSERT_EQ(lines.size(), 3);
  EXPECT_EQ(lines[0].line, 7);
  EXPECT_EQ(lines[1].file, "cuda.h");
  EXPECT_EQ(lines[2].file, "/café/a \"b\".cu");
  EXPECT_EQ(lines[2].line, 30);
}

TEST(Parse, NamesTheLineAndTheCauseOfAnError) {
  const auto error_in = [](const std::string& text) { return error_of([&] { parse_after_header(text); }); };
  EXPECT_THAT(error_of([] {
                parse(
                    "\x7F"
                    "ELF");
              }),
              HasSubstr("PTX line 1: expected '.version', found '?'"));
  EXPECT_THAT(error_in(".entry k() {\nadd.u32 a, b"), HasSubstr("PTX line 5: the text ends where ';' should follow"));
  EXPECT_THAT(error_in(".entry k() { bra NOWHERE; }"), HasSubstr("k has no label NOWHERE"));
  EXPECT_THAT(error_in(".global .u8 a[1] = {1, 2};"), HasSubstr("more initial values than elements"));
  EXPECT_THAT(error_in(".global .align 3 .u8 a;"), HasSubstr("power of two"));
  EXPECT_THAT(error_in(".global .u8 a[1/0];"), HasSubstr("divided by zero"));
  EXPECT_THAT(error_in(".global .u64 a[4294967296][4294967296];"), HasSubstr("expected a whole number"));
  EXPECT_THAT(error_in(".entry k() " + std::string(100'000, '{')), HasSubstr("nested too deeply"));
}

}  // namespace
}  // namespace warpgauge::ptx
