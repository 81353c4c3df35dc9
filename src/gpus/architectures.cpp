#include <algorithm>
#include <cmath>

#include "base/table.hpp"
#include "gpus/catalogue.hpp"

namespace warpgauge {
namespace {

constexpr std::string_view architectures_table =
#include "architectures.inc"
    ;

Architecture read_architecture(const Table::Row& row) {
  const auto number = [&](const char* column) { return row.number(column).value_or(0); };
  const auto whole = [&](const char* column) { return static_cast<std::uint32_t>(number(column)); };
  return {.compute_capability = static_cast<int>(std::lround(10 * number("compute_capability"))),
          .max_warps_per_sm = whole("max_warps_per_sm"),
          .max_blocks_per_sm = whole("max_blocks_per_sm"),
          .max_threads_per_block = whole("max_threads_per_block"),
          .registers_per_sm = whole("registers_per_sm"),
          .max_registers_per_thread = whole("max_registers_per_thread"),
          .register_unit = whole("register_unit"),
          .warp_unit = whole("warp_unit"),
          .registers_by_block = row.text("registers_by") == "block",
          .shared_bytes_per_sm = whole("shared_bytes_per_sm"),
          .max_shared_bytes_per_block = whole("max_shared_bytes_per_block"),
          .reserved_shared_bytes = whole("reserved_shared_bytes"),
          .shared_unit = whole("shared_unit"),
          .fp32_rate = number("fp32"),
          .fp64_rate = number("fp64"),
          .special_rate = number("special"),
          .integer_add_rate = number("integer_add"),
          .integer_multiply_rate = number("integer_multiply"),
          .shift_rate = number("shift"),
          .compare_rate = number("compare"),
          .logic_rate = number("logic"),
          .popcount_rate = number("popcount"),
          .shuffle_rate = number("shuffle"),
          .convert64_rate = number("convert64"),
          .convert32_rate = number("convert32")};
}

}  // namespace

Architecture architecture_of(int compute_capability) {
  static const std::vector<Architecture> known = [] {
    const Table table(architectures_table, "architectures.csv");
    std::vector<Architecture> read(table.rows().size());
    std::ranges::transform(table.rows(), read.begin(), read_architecture);
    return read;
  }();
  Architecture nearest = known.front();
  for (const Architecture& architecture : known) {
    if (architecture.compute_capability <= compute_capability) nearest = architecture;
  }
  nearest.compute_capability = compute_capability;
  return nearest;
}

}  // namespace warpgauge
