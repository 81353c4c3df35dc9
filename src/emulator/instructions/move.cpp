#include "base/error.hpp"
#include "emulator/instructions/families.hpp"
#include "emulator/instructions/reals.hpp"

namespace warpgauge::emulator {
namespace {

Type bits_type(std::size_t bytes) {
  const Type type = ptx::type_named(fmt::format("b{}", 8 * bytes));
  if (bytes == 0 || bytes > sizeof(u64) || type == Type::none) throw Error("its operands do not fit it");
  return type;
}

Value pack(Builder& builder, std::span<const Operand> parts, std::size_t bytes) {
  const Type type = bits_type(bytes);
  if (parts.size() == 1) return builder.read(parts[0], type);
  const std::size_t half = parts.size() / 2;
  return join_parts(builder,
                    {pack(builder, parts.first(half), bytes / 2), pack(builder, parts.subspan(half), bytes / 2)}, type);
}

void unpack(Builder& builder, Value value, std::span<const Operand> parts, std::size_t bytes) {
  const Type type = bits_type(bytes);
  if (parts.size() == 1) return builder.write(parts[0], value, type);
  const std::size_t half = parts.size() / 2;
  const bool is_wide = type == Type::b64;
  unpack(builder,
         is_wide ? builder.apply("high.b64", {value}) : builder.apply("shr.b32", {value, builder.constant(4 * bytes)}),
         parts.subspan(half), bytes / 2);
  unpack(builder, is_wide ? builder.apply("low.b64", {value}) : value, parts.first(half), bytes / 2);
}

// All are read before any is written.
void move_each(Builder& builder, const std::vector<Operand>& sources, Type type) {
  std::vector<Value> values;
  values.reserve(sources.size());
  for (const Operand& source : sources) values.push_back(builder.copy(builder.read(source, type)));
  builder.write_each(builder.operand(0), values, type);
}

}  // namespace

void lower_move(Builder& builder) {
  const Type type = builder.type();
  const std::vector<Operand> targets = builder.parts(builder.operand(0)), sources = builder.parts(builder.operand(1));
  if (targets.empty() || sources.empty()) throw Error("an operand is an empty list");
  if (targets.size() == 1 && sources.size() == 1) return builder.write(builder.read(1, type), type);
  if (targets.size() == sources.size()) return move_each(builder, sources, type == Type::b128 ? Type::b64 : type);
  if (type != Type::b128) return unpack(builder, pack(builder, sources, size_of(type)), targets, size_of(type));

  if (std::min(targets.size(), sources.size()) < 2) throw Error("its operands do not fit it");
  const std::span to(targets), from(sources);
  unpack(builder, pack(builder, from.first(from.size() / 2), sizeof(u64)), to.first(to.size() / 2), sizeof(u64));
  unpack(builder, pack(builder, from.subspan(from.size() / 2), sizeof(u64)), to.subspan(to.size() / 2), sizeof(u64));
}

// Global and constant addresses are generic ones already.
void lower_address_conversion(Builder& builder) {
  const Address window = window_of(builder.instruction().space);
  const auto wide = [&](u64 bits) { return builder.constant(bits, Width::wide); };
  const Value address = builder.read(1, Type::u64);
  if (builder.instruction().opcode == Opcode::cvta) {
    const char* row = builder.has("to") ? "sub.b64" : "add.b64";
    return builder.write(window == 0 ? address : builder.apply(row, {address, wide(window)}), Type::u64);
  }
  if (builder.instruction().space == Space::constant) throw Error("it does not tell constant from global addresses");
  const Address first = window != 0 ? window : window_of(Space::shared);
  const Value offset = builder.apply("sub.b64", {address, wide(first)});
  const Address shared_and_local = window_of(Space::local) + window_bytes - first;
  builder.write(window != 0 ? builder.apply("setp.lt.u64", {offset, wide(window_bytes)})
                            : builder.apply("setp.le.u64", {wide(shared_and_local), offset}),
                Type::pred);
}

}  // namespace warpgauge::emulator
