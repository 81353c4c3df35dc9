#pragma once

#include <string_view>
#include <vector>

#include "emulator/op.hpp"

namespace warpgauge::emulator {

// A function from values to a value, applied to each lane.
struct Row {
  Handlers handlers{};
  ptx::Type result = ptx::Type::none;
  std::vector<ptx::Type> arguments;

  // The last arguments of some rows, such as a shift's amount, are mostly constants, and then there is less to do.
  u32 controls = 0;
  Handlers with_fixed_controls{};
};

// By name, such as "mul.wide.s32". One that ignores the sign is listed under b16, b32 or b64. Null if there is none.
const Row* find_row(std::string_view name);

class Rows;
void add_integer_rows(Rows& rows);
void add_bit_rows(Rows& rows);
void add_comparison_rows(Rows& rows);
void add_float_rows(Rows& rows);
void add_approximate_rows(Rows& rows);
void add_conversion_rows(Rows& rows);
void add_narrow_float_rows(Rows& rows);
void add_shuffle_rows(Rows& rows);

}  // namespace warpgauge::emulator
