#include <algorithm>

#include "base/error.hpp"
#include "emulator/instructions/families.hpp"
#include "emulator/instructions/fragments.hpp"
#include "emulator/instructions/memory.hpp"
#include "emulator/instructions/reals.hpp"
#include "emulator/instructions/special_registers.hpp"

namespace warpgauge::emulator {
namespace {

Type register_type(const Fragment& fragment) { return fragment.type == Type::f64 ? Type::b64 : Type::b32; }

void check_types(const MatrixProduct& product) {
  const auto family = [](Type type) { return type == Type::f64 ? Type::f64 : is_float(type) ? Type::f32 : Type::s32; };
  const auto can_accumulate = [&](Type type) { return type == Type::f16 || type == family(type); };
  const bool agree = std::ranges::all_of(std::array{product.a.type, product.b.type, product.c.type},
                                         [&](Type type) { return family(type) == family(product.d.type); });
  const bool inputs_fit =
      family(product.d.type) != Type::s32 || std::max(product.a.element_bits, product.b.element_bits) <= 8;
  if (!agree || !inputs_fit || !can_accumulate(product.c.type) || !can_accumulate(product.d.type))
    throw Error("it has no such form");
}

// The types are those of D, A, B and C.
void lower_product(Builder& builder, const std::array<Type, 4>& types) {
  const MatrixShape shape = shape_named_by(builder);
  builder.allow_only(
      fmt::format("mma.sync.aligned.row.col.satfinite.rn.rz.rm.rp.xor.and.popc.m{}n{}k{}", shape.m, shape.n, shape.k));
  const auto fragment = [&](std::size_t index, Role role) {
    return fragment_of(shape, role, types[index], builder.parts(builder.operand(index)).size());
  };
  const MatrixProduct product{shape.m,
                              shape.n,
                              shape.k,
                              fragment(0, Role::accumulator),
                              fragment(1, Role::a),
                              fragment(2, Role::b),
                              fragment(3, Role::accumulator),
                              builder.has("xor") ? MatrixProduct::Term::bit_xor : MatrixProduct::Term::product,
                              builder.has("satfinite")};
  check_types(product);
  std::vector<MatrixProduct>& products = builder.code().products;
  Step step{.handlers = product_handlers(product),
            .level = Level::effect,
            .flags = u32(products.size()),
            .rounding = rounding_of(builder)};
  products.push_back(product);

  const Type type = register_type(product.d);
  behind_warp_gate(builder, [&] {
    for (const std::size_t index : {1, 2, 3}) {
      for (const Operand& part : builder.parts(builder.operand(index))) step.inputs.push_back(builder.read(part, type));
    }
    while (step.outputs.size() < product.d.registers) step.outputs.push_back(builder.fresh(width_of(type)));
    builder.add(step);
    builder.write_each(builder.operand(0), step.outputs, type);
  });
}

// wmma.load and wmma.store become plain accesses. Lane l's element is as far from lane 0's for every element, so the
// lanes' own parts of the address are worked out once.
class MatrixInMemory {
 public:
  MatrixInMemory(Builder& builder, const Operand& address, const Fragment& fragment, MatrixShape shape, Role role)
      : builder_(builder), fragment_(fragment), columns_(shape.columns(role)), is_row_major_(builder.has("row")) {
    stride_ = builder.operand_count() > 2 ? builder.read(2, Type::u32)
                                          : builder.constant(is_row_major_ ? columns_ : shape.rows(role));
    const Value lane = read_special_register(builder, "%laneid");
    const Value group = builder.apply("shr.b32", {lane, builder.constant(2)}),
                member = builder.apply("and.b32", {lane, builder.constant(3)});
    const Value index = builder.apply(
        "mad.lo.b32",
        {group, index_of(fragment.places[4]), builder.apply("mul.lo.b32", {member, index_of(fragment.places[1])})});
    origin_ = builder.pointer(address, builder.instruction().space);
    origin_ = {advance(builder.address_value(origin_), index), 0, origin_.space};
  }

  // Whether the elements of a register are neighbours in memory.
  bool packs_registers() const {
    return fragment_.per_register() == 1 || fragment_.places[warp_size] == (is_row_major_ ? 1 : columns_);
  }

  Pointer pointer_to(u32 element) {
    const auto [line, position] = split(fragment_.places[element * warp_size % fragment_.places.size()]);
    const auto [entry, is_new] = lines_.try_emplace(line);
    if (is_new) entry->second = advance(origin_.base, builder_.apply("mul.lo.b32", {stride_, builder_.constant(line)}));
    return {entry->second, position * fragment_.element_bits / 8, origin_.space};
  }

 private:
  std::pair<u32, u32> split(u32 place) const {
    return is_row_major_ ? std::pair{place / columns_, place % columns_}
                         : std::pair{place % columns_, place / columns_};
  }

  Value index_of(u32 place) {
    const auto [line, position] = split(place);
    return builder_.apply("mad.lo.b32", {stride_, builder_.constant(line), builder_.constant(position)});
  }

  Value advance(Value address, Value elements) {
    const u32 bits = fragment_.element_bits;
    if (bits < 8) elements = builder_.apply("div.u32", {elements, builder_.constant(8 / bits)});
    return builder_.apply("mad.wide.u32", {elements, builder_.constant(std::max(bits / 8, 1U)), address});
  }

  Builder& builder_;
  const Fragment& fragment_;
  u32 columns_;
  bool is_row_major_;
  Value stride_ = 0;
  Pointer origin_;
  std::map<u32, Value> lines_;
};

Value load_register(Builder& builder, MatrixInMemory& memory, const Fragment& fragment, u32 first, u32 count) {
  const u32 bytes = count * fragment.element_bits / 8;
  if (count == 1 || memory.packs_registers()) return load(builder, memory.pointer_to(first), bytes)[0];
  if (fragment.element_bits < 8) throw Error("it has no such form");
  return join_parts(builder,
                    {load_register(builder, memory, fragment, first, count / 2),
                     load_register(builder, memory, fragment, first + count / 2, count / 2)},
                    bytes == 2 ? Type::b16 : Type::b32);
}

void lower_matrix_access(Builder& builder) {
  const bool loads = builder.has("load");
  const MatrixShape shape = shape_named_by(builder);
  const Role role = builder.has("a") ? Role::a : builder.has("b") ? Role::b : Role::accumulator;
  const std::vector<Operand> registers = builder.parts(builder.operand(loads ? 0 : 1));
  const Fragment fragment = fragment_of(shape, role, builder.type(), registers.size());
  const Type type = register_type(fragment);
  const u32 count = fragment.per_register(), distinct = fragment.places.size() / warp_size / count;
  if (distinct == 0) throw Error("it has no such form");
  MatrixInMemory memory(builder, builder.operand(loads ? 1 : 0), fragment, shape, role);
  std::vector<Value> values;
  for (u32 i = 0; i < registers.size(); ++i) {
    if (loads) {
      values.push_back(i < distinct ? load_register(builder, memory, fragment, i * count, count)
                                    : builder.copy(values[i % distinct]));
    } else if (const Value value = builder.read(registers[i], type); memory.packs_registers()) {
      store(builder, memory.pointer_to(i * count), size_of(type), {value});
    } else {
      store(builder, memory.pointer_to(i * count), sizeof(u16), {value});
      store(builder, memory.pointer_to(i * count + 1), sizeof(u16),
            {builder.apply("shr.b32", {value, builder.constant(16)})});
    }
  }
  if (loads) builder.write_each(builder.operand(0), values, type);
}

}  // namespace

void lower_mma(Builder& builder) {
  lower_product(builder, {builder.type(0), builder.type(1), builder.type(2), builder.type(3)});
}

void lower_wmma(Builder& builder) {
  if (!builder.has("mma")) return behind_warp_gate(builder, [&] { lower_matrix_access(builder); });
  if (builder.instruction().types.size() == 4) return lower_mma(builder);
  lower_product(builder, {builder.type(0), Type::f16, Type::f16, builder.type(1)});
}

}  // namespace warpgauge::emulator
