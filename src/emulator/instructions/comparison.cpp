#include <algorithm>

#include "base/error.hpp"
#include "emulator/instructions/families.hpp"
#include "emulator/instructions/reals.hpp"

namespace warpgauge::emulator {
namespace {

struct Relation {
  std::string_view modifier, row;
  bool swapped = false;
};

constexpr auto relations = std::to_array<Relation>({{"eq", "eq"},
                                                    {"ne", "ne"},
                                                    {"lt", "lt"},
                                                    {"le", "le"},
                                                    {"gt", "lt", true},
                                                    {"ge", "le", true},
                                                    {"lo", "lt"},
                                                    {"ls", "le"},
                                                    {"hi", "lt", true},
                                                    {"hs", "le", true},
                                                    {"equ", "equ"},
                                                    {"neu", "neu"},
                                                    {"ltu", "ltu"},
                                                    {"leu", "leu"},
                                                    {"gtu", "ltu", true},
                                                    {"geu", "leu", true},
                                                    {"num", "num"},
                                                    {"nan", "nan"}});

Value compare(Builder& builder, Type type, u32 part) {
  const auto* relation =
      std::ranges::find_if(relations, [&](const Relation& each) { return builder.has(each.modifier); });
  if (relation == relations.end()) throw Error("it names no comparison");
  Value a = real_part(builder, builder.read(1, type), type, part),
        b = real_part(builder, builder.read(2, type), type, part);
  if (relation->swapped) std::swap(a, b);
  return builder.apply(typed("setp." + std::string(relation->row), is_narrow_float(type) ? Type::f32 : type), {a, b});
}

Value combine(Builder& builder, Value truth) {
  for (const std::string_view logic : {"and", "or", "xor"}) {
    if (builder.has(logic)) return builder.apply(typed(logic, Type::pred), {truth, builder.read(3, Type::pred)});
  }
  return truth;
}

// What `set` writes for true.
u32 truth_in(Type type) {
  switch (part_type(type)) {
    case Type::f32: return std::bit_cast<u32>(1.0F);
    case Type::f16: return 0x3C00;
    case Type::bf16: return 0x3F80;
    default: return ~0U;
  }
}

}  // namespace

void lower_comparison(Builder& builder) {
  const Type type = builder.type(builder.instruction().opcode == Opcode::set ? 1 : 0);
  std::vector<Value> truths;
  truths.reserve(2);
  for (u32 part = 0; part < part_count(type); ++part) truths.push_back(compare(builder, type, part));
  const std::vector<Operand> targets = builder.parts(builder.operand(0));
  if (targets.size() == 2 && truths.size() == 1) truths.push_back(builder.apply("not.pred", {truths[0]}));
  for (Value& truth : truths) truth = combine(builder, truth);

  if (builder.instruction().opcode == Opcode::setp) return builder.write_each(builder.operand(0), truths, Type::pred);
  for (Value& truth : truths)
    truth = builder.apply("selp.b32", {builder.constant(truth_in(builder.type())), builder.constant(0), truth});
  builder.write(join_parts(builder, truths, builder.type()), builder.type());
}

void lower_selection(Builder& builder) {
  const Type type = builder.type();
  const auto condition = [&] {
    if (builder.instruction().opcode == Opcode::selp) return builder.read(3, Type::pred);
    const Type tested = builder.type(1);
    return builder.apply(typed("setp.le", tested),
                         {builder.constant(0), real_part(builder, builder.read(3, tested), tested, 0)});
  };
  const char* row = width_of(type) == Width::wide ? "selp.b64" : "selp.b32";
  builder.write(builder.apply(row, {builder.read(1, type), builder.read(2, type), condition()}), type);
}

}  // namespace warpgauge::emulator
