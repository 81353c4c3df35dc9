#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "emulator/instructions/families.hpp"
#include "emulator/instructions/reals.hpp"
#include "emulator/lanes/table.hpp"

namespace warpgauge::emulator {
namespace {

// The instruction's name without its types and without the modifiers that become steps of their own.
std::string stem_of(const Builder& builder, std::string_view dropped) {
  const std::vector<std::string_view> words = builder.instruction().words(), drop = split(dropped, '.');
  std::string stem(words[0]);
  for (const std::string_view word : std::span(words).subspan(1)) {
    if (ptx::type_named(word) == Type::none && std::ranges::find(drop, word) == drop.end())
      stem.append(".").append(word);
  }
  return stem;
}

void lower_by_row(Builder& builder, const std::string& name) {
  const Row* row = find_row(name);
  if (row == nullptr || row->arguments.size() + 1 != builder.operand_count()) throw Error("it has no such form");
  std::vector<Value> inputs;
  inputs.reserve(row->arguments.size());
  for (const Type type : row->arguments) inputs.push_back(builder.read(inputs.size() + 1, type));
  const Value result = builder.apply(name, inputs);
  builder.write(builder.has("relu") ? builder.apply(typed("relu", builder.type()), {result}) : result, row->result);
}

std::string real_stem(const Builder& builder) {
  if (builder.instruction().opcode == Opcode::div && builder.has("approx")) return "div.approx";
  std::string stem = stem_of(builder, "rn.rz.rm.rp.ftz.sat.relu.approx.full.xorsign.abs");
  if (stem != "fma" && stem != "mad") return stem;
  return is_narrow_float(builder.type()) ? "fma_to_odd" : "fma";
}

void lower_real(Builder& builder) {
  const Type type = builder.type(), computed = is_narrow_float(type) ? Type::f32 : type;
  const std::string name = typed(real_stem(builder), computed);
  std::vector<Value> parts;
  for (u32 part = 0; part < part_count(type); ++part) {
    std::vector<Value> inputs;
    for (std::size_t i = 1; i < builder.operand_count(); ++i)
      inputs.push_back(real_part(builder, builder.read(i, type), type, part));
    Value result = 0;
    if (builder.has("xorsign") && inputs.size() == 2) {
      result = builder.apply(name, {builder.apply("abs.f32", {inputs[0]}), builder.apply("abs.f32", {inputs[1]})});
      result = builder.apply("xorsign.f32", {result, inputs[0], inputs[1]});
    } else {
      result = builder.apply(name, inputs, rounding_of(builder));
    }
    parts.push_back(finish_real(builder, result, computed, type));
  }
  builder.write(join_parts(builder, parts, type), type);
}

}  // namespace

void lower_arithmetic(Builder& builder) {
  const Type type = builder.type();
  const bool is_first_guess = type == Type::f64 && builder.has("approx") && builder.has("ftz");
  if (is_float(type) && !is_first_guess && builder.instruction().opcode != Opcode::testp) return lower_real(builder);
  std::string name = stem_of(builder, "relu");
  for (const Type each : builder.instruction().types) name = typed(name, each);
  lower_by_row(builder, name);
}

// As on the hardware, subtracting adds the complement, so after it a set flag means that nothing was borrowed.
void lower_carry_chain(Builder& builder) {
  builder.allow_only("cc.lo.hi");
  const Opcode opcode = builder.instruction().opcode;
  const Type type = builder.type();
  const bool subtracts = opcode == Opcode::sub || opcode == Opcode::subc;
  const bool continues = opcode == Opcode::addc || opcode == Opcode::subc || opcode == Opcode::madc;
  Value a = builder.read(1, type), b = builder.read(2, type);
  if (subtracts) b = builder.apply(typed("not", type), {b});
  if (opcode == Opcode::mad || opcode == Opcode::madc) {
    a = builder.apply(typed(builder.has("hi") ? "mul.hi" : "mul.lo", type), {a, b});
    b = builder.read(3, type);
  }
  const std::vector<Value> inputs = {a, b, continues ? builder.carry() : builder.constant(subtracts ? 1 : 0)};
  const Value sum = builder.apply(typed("add_with_carry", type), inputs);
  if (builder.has("cc")) builder.overwrite(builder.carry(), builder.apply(typed("carry_out", type), inputs));
  builder.write(sum, type);
}

}  // namespace warpgauge::emulator
