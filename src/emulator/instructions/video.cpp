// The video instructions: on a byte, a half or the whole of each operand (vadd), or on two or four parts at once
// (vadd2, vadd4). A form fits in Op::flags and its selectors in Op::offset.

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "emulator/instructions/families.hpp"
#include "emulator/run/state.hpp"

namespace warpgauge::emulator {
namespace {

struct Operation {
  std::string_view name;
  s64 (*apply)(s64, s64);
};

constexpr auto operations = std::to_array<Operation>({
    {"vadd", [](s64 a, s64 b) { return a + b; }},
    {"vsub", [](s64 a, s64 b) { return a - b; }},
    {"vabsdiff", [](s64 a, s64 b) { return std::abs(a - b); }},
    {"vmin", [](s64 a, s64 b) { return std::min(a, b); }},
    {"vmax", [](s64 a, s64 b) { return std::max(a, b); }},
    {"vavrg", [](s64 a, s64 b) { return (a + b + (a + b >= 0 ? 1 : 0)) >> 1; }},
    {"vshl.clamp", [](s64 a, s64 b) { return s64(u64(a) << std::min<u64>(b, 32) << 30) >> 30; }},  // in 34 bits
    {"vshl.wrap", [](s64 a, s64 b) { return s64(u64(a) << (b & 31) << 30) >> 30; }},
    {"vshr.clamp", [](s64 a, s64 b) { return a >> std::min<u64>(b, 32); }},
    {"vshr.wrap", [](s64 a, s64 b) { return a >> (b & 31); }},
    {"vset.eq", [](s64 a, s64 b) -> s64 { return a == b; }},
    {"vset.ne", [](s64 a, s64 b) -> s64 { return a != b; }},
    {"vset.lt", [](s64 a, s64 b) -> s64 { return a < b; }},
    {"vset.le", [](s64 a, s64 b) -> s64 { return a <= b; }},
    {"vset.gt", [](s64 a, s64 b) -> s64 { return a > b; }},
    {"vset.ge", [](s64 a, s64 b) -> s64 { return a >= b; }},
});

enum Secondary : u8 { merge, sum, smaller, larger };

struct Form {
  u32 operation : 5, parts : 3, secondary : 2, saturates : 1;
  u32 result_signed : 1, a_signed : 1, b_signed : 1;
  u32 result_bytes : 3, a_bytes : 3, b_bytes : 3;
  u32 result_places : 4;  // a bit for each part of the result that is written
  u32 unused : 5 = 0;
};

// A nibble for each part: which field of the pair (a, b) it takes. The lowest nibble is the lowest part.
struct Selectors {
  u16 a, b;
};

s64 field(u64 pair, u32 index, u32 bytes, bool is_signed) {
  const u64 raised = pair >> (8 * bytes * index % 64) << (64 - 8 * bytes);
  return is_signed ? s64(raised) >> (64 - 8 * bytes) : s64(raised >> (64 - 8 * bytes));
}

u32 compute(Form form, Selectors selectors, u64 pair, u32 c) {
  const u32 bits = 8 * form.result_bytes;
  const s64 lowest = form.result_signed ? -(s64{1} << (bits - 1)) : 0, highest = lowest + (s64{1} << bits) - 1;
  for (u32 place = 0; place < 32 / bits; ++place) {
    if ((form.result_places >> place & 1) == 0) continue;
    const u32 nibble = form.parts == 1 ? 0 : 4 * place;
    s64 value = operations[form.operation].apply(field(pair, selectors.a >> nibble & 0xF, form.a_bytes, form.a_signed),
                                                 field(pair, selectors.b >> nibble & 0xF, form.b_bytes, form.b_signed));
    if (form.saturates) value = std::clamp(value, lowest, highest);
    const s64 other = field(c, 0, sizeof c, form.result_signed);
    const u64 mask = ((u64{1} << bits) - 1) << (bits * place);
    if (form.secondary == merge) c = (c & ~mask) | (u64(value) << (bits * place) & mask);
    if (form.secondary == sum) c += value;
    if (form.secondary == smaller) c = std::min(value, other);
    if (form.secondary == larger) c = std::max(value, other);
  }
  return c;
}

void run_video(const Op& op, Banks banks, Context& context) {
  const u32 *a = banks.at<u32>(op.slots[1]), *b = banks.at<u32>(op.slots[2]), *c = banks.at<u32>(op.slots[3]);
  for_each_lane(context.lanes, [&](u32 lane) {
    banks.at<u32>(op.slots[0])[lane] = compute(std::bit_cast<Form>(op.flags), std::bit_cast<Selectors>(op.offset),
                                               u64{b[lane]} << 32 | a[lane], c[lane]);
  });
}

u32 find_operation(const Builder& builder, std::string_view stem) {
  const auto* found = std::ranges::find_if(operations, [&](const Operation& each) {
    const std::vector<std::string_view> words = split(each.name, '.');
    return words[0] == stem && (words.size() == 1 || builder.has(words[1]));
  });
  if (found == operations.end()) throw Error("it does not know this instruction");
  return found - operations.begin();
}

u32 selected_bytes(const Operand& operand, u32 parts) {
  return operand.name.empty() || parts > 1 ? 4 / parts : operand.name[0] == 'b' ? 1 : 2;
}

// "b3210" is 0x3210. Without a selector the parts are taken in order.
u16 selected_fields(const Operand& operand, u32 parts) {
  if (operand.name.empty()) return 0x3210 & ((1 << (4 * parts)) - 1);
  u16 fields = 0;
  for (const char digit : std::string_view(operand.name).substr(1)) fields = fields << 4 | (digit & 7);
  return fields;
}

u32 written_places(const Operand& result, u32 parts) {
  if (result.name.empty()) return (1 << parts) - 1;
  u32 places = 0;
  for (const char digit : std::string_view(result.name).substr(1)) places |= 1 << (digit & 3);
  return places;
}

}  // namespace

void lower_video(Builder& builder) {
  std::string_view stem = builder.instruction().words()[0];
  const u32 parts = stem.ends_with('4') ? 4 : stem.ends_with('2') ? 2 : 1;
  if (parts > 1) stem.remove_suffix(1);
  const std::size_t a_type = stem == "vset" ? 0 : 1;
  const Operand &result = builder.operand(0), &a = builder.operand(1), &b = builder.operand(2);
  // For these an H100 does not do what PTX describes.
  const bool saturates_unsigned_sum = stem == "vadd" && builder.has("sat") && !is_signed(builder.type());
  if (parts == 1 && (!result.name.empty() || saturates_unsigned_sum)) throw Error("it has no such form");
  const Form form{.operation = find_operation(builder, stem),
                  .parts = parts,
                  .secondary = builder.has("add")   ? sum
                               : builder.has("min") ? smaller
                               : builder.has("max") ? larger
                                                    : merge,
                  .saturates = builder.has("sat"),
                  .result_signed = a_type == 1 && is_signed(builder.type(0)),
                  .a_signed = is_signed(builder.type(a_type)),
                  .b_signed = is_signed(builder.type(a_type + 1)),
                  .result_bytes = selected_bytes(result, parts),
                  .a_bytes = selected_bytes(a, parts),
                  .b_bytes = selected_bytes(b, parts),
                  .result_places = written_places(result, parts)};
  const bool counts_from_b = parts == 1 || b.name.empty();
  const u32 first_of_b = counts_from_b ? 0x1111 * (4 / form.b_bytes) : 0;
  const Selectors selectors{selected_fields(a, parts), static_cast<u16>(selected_fields(b, parts) + first_of_b)};
  const Value c = builder.operand_count() > 3 ? builder.read(3, Type::b32) : builder.constant(0);
  builder.write(builder.compute(Width::word, {.handlers = cold<run_video>,
                                              .inputs = {builder.read(a, Type::b32), builder.read(b, Type::b32), c},
                                              .level = Level::thread,
                                              .offset = std::bit_cast<s32>(selectors),
                                              .flags = std::bit_cast<u32>(form)}),
                Type::b32);
}

}  // namespace warpgauge::emulator
