#include "gpus/card_table.hpp"

#include <cmath>
#include <set>

#include "base/table.hpp"
#include "base/text.hpp"
#include "gpus/catalogue.hpp"
#include "gpus/names.hpp"

namespace warpgauge {
namespace {

// The ranges are wide enough for any card, and narrow enough to catch a figure in the wrong unit.
struct Column {
  const char* title;
  double least, most;
  double step = 0;  // if not 0, the value is a multiple of it
};

double figure(const Table::Row& row, const Column& column, std::optional<double> if_empty = std::nullopt) {
  const std::optional<double> value = row.number(column.title);
  if (!value && !if_empty) throw row.error(fmt::format("{} is empty", column.title));
  if (!value) return *if_empty;
  const auto refuse = [&](const std::string& rule) {
    return row.error(fmt::format("{} is {}; it must be {}", column.title, row.text(column.title), rule));
  };
  if (*value < column.least || *value > column.most)
    throw refuse(fmt::format("from {} to {}", column.least, column.most));
  if (column.step > 0 && std::abs(std::remainder(*value, column.step)) > 1e-9) {
    throw refuse(column.step == 1 ? "a whole number" : fmt::format("a multiple of {}", column.step));
  }
  return *value;
}

Gpu read_card(const Table::Row& row) {
  const std::string_view id = row.text("id"), name = row.text("name");
  if (words_of(id).empty()) throw row.error("the id needs a letter or a digit, as in rtx-4090");
  const double capability = figure(row, {"compute_capability", 1, 30, 0.1});
  Gpu card = with_usual_figures({.id = id_from_name(id),
                                 .name = printable(name.empty() ? id : name),
                                 .architecture = {static_cast<int>(std::lround(10 * capability))}});
  card.multiprocessors = static_cast<std::uint32_t>(figure(row, {"multiprocessors", 1, 1000, 1}));
  card.fp32_lanes = figure(row, {"fp32_lanes", 1, 256}, card.fp32_lanes);
  card.fp64_lanes = figure(row, {"fp64_lanes", 0, 256}, card.fp64_lanes);
  card.clock_hz = figure(row, {"clock_mhz", 100, 10'000}) * 1e6;
  card.memory_bytes = static_cast<std::uint64_t>(figure(row, {"memory_gib", 0.01, 4000}) * (1 << 30));
  card.l2_bytes = static_cast<std::uint64_t>(figure(row, {"l2_kib", 0, 4e6}, 0) * 1024);
  card.bandwidth = figure(row, {"bandwidth_gbs", 1, 100'000}) * 1e9;
  card.pcie_generation = static_cast<int>(figure(row, {"pcie_generation", 1, 9, 1}, card.pcie_generation));
  card.watts = figure(row, {"watts", 0, 10'000}, 0);
  card.launch_price_usd = figure(row, {"launch_price_usd", 0, 1e7}, 0);
  return card;
}

}  // namespace

std::vector<Gpu> read_cards(std::string_view bytes, const std::string& source) {
  const Table table(bytes, source);
  table.require({"id", "compute_capability", "multiprocessors", "clock_mhz", "memory_gib", "bandwidth_gbs"});
  std::vector<Gpu> cards;
  std::set<std::vector<std::string>> ids;
  for (const Table::Row& row : table.rows()) {
    const Gpu& card = cards.emplace_back(read_card(row));
    if (!ids.insert(words_of(card.id)).second) throw row.error(fmt::format("an earlier row has the id {}", card.id));
  }
  return cards;
}

Gpu with_usual_figures(Gpu card) {
  const int capability = card.architecture.compute_capability;
  card.architecture = architecture_of(capability);
  card.fp32_lanes = card.architecture.fp32_rate;
  card.fp64_lanes = card.architecture.fp64_rate;
  card.pcie_generation = capability >= 90 ? 5 : capability >= 80 ? 4 : 3;
  return card;
}

}  // namespace warpgauge
