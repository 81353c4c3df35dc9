#include "gpus/catalogue.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/error.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

constexpr std::string_view cards_table =
#include "cards.inc"
    ;
constexpr std::string_view architectures_table =
#include "architectures.inc"
    ;

// One row of the tables above, which are ours and have no quoting.
struct Row {
  std::map<std::string_view, std::string> cells;

  double number(std::string_view column) const { return std::strtod(cells.at(column).c_str(), nullptr); }
  std::uint32_t whole(std::string_view column) const { return static_cast<std::uint32_t>(number(column)); }
  int capability() const { return static_cast<int>(std::lround(10 * number("compute_capability"))); }
};

std::vector<Row> rows_of(std::string_view table) {
  const auto lines = split(trim(table), '\n');
  const auto columns = split(lines.front(), ',');
  std::vector<Row> rows(lines.size() - 1);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto cells = split(lines[row + 1], ',');
    for (std::size_t i = 0; i < columns.size(); ++i) rows[row].cells[columns[i]] = cells.at(i);
  }
  return rows;
}

Architecture read_architecture(const Row& row) {
  return {.compute_capability = row.capability(),
          .max_warps_per_sm = row.whole("max_warps_per_sm"),
          .max_blocks_per_sm = row.whole("max_blocks_per_sm"),
          .max_threads_per_block = row.whole("max_threads_per_block"),
          .registers_per_sm = row.whole("registers_per_sm"),
          .max_registers_per_thread = row.whole("max_registers_per_thread"),
          .register_unit = row.whole("register_unit"),
          .warp_unit = row.whole("warp_unit"),
          .registers_by_block = row.cells.at("registers_by") == "block",
          .shared_bytes_per_sm = row.whole("shared_bytes_per_sm"),
          .max_shared_bytes_per_block = row.whole("max_shared_bytes_per_block"),
          .reserved_shared_bytes = row.whole("reserved_shared_bytes"),
          .shared_unit = row.whole("shared_unit"),
          .fp32_rate = row.number("fp32"),
          .fp64_rate = row.number("fp64"),
          .special_rate = row.number("special"),
          .integer_add_rate = row.number("integer_add"),
          .integer_multiply_rate = row.number("integer_multiply"),
          .shift_rate = row.number("shift"),
          .compare_rate = row.number("compare"),
          .logic_rate = row.number("logic"),
          .popcount_rate = row.number("popcount"),
          .shuffle_rate = row.number("shuffle"),
          .convert64_rate = row.number("convert64"),
          .convert32_rate = row.number("convert32")};
}

Gpu read_card(const Row& row) {
  return {.id = row.cells.at("id"),
          .name = row.cells.at("name"),
          .architecture = architecture_of(row.capability()),
          .multiprocessors = row.whole("multiprocessors"),
          .fp32_lanes = row.number("fp32_lanes"),
          .fp64_lanes = row.number("fp64_lanes"),
          .clock_hz = row.number("clock_mhz") * 1e6,
          .memory_bytes = static_cast<std::uint64_t>(row.number("memory_gib") * (1 << 30)),
          .l2_bytes = std::uint64_t{row.whole("l2_kib")} * 1024,
          .bandwidth = row.number("bandwidth_gbs") * 1e9,
          .pcie_generation = static_cast<int>(row.number("pcie_generation")),
          .watts = row.number("watts"),
          .launch_price_usd = row.number("launch_price_usd")};
}

// Runs of letters and runs of digits, less the words that every card has: "GeForce RTX4090" is {rtx, 4090}.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  unsigned char previous = ' ';
  for (const unsigned char letter : lowercase(name)) {
    if (std::isalnum(letter) != 0) {
      const bool same_run = std::isalnum(previous) != 0 && std::isdigit(previous) == std::isdigit(letter);
      if (!same_run) words.emplace_back();
      words.back() += static_cast<char>(letter);
    }
    previous = letter;
  }
  std::erase_if(words, [](const auto& word) { return word == "nvidia" || word == "geforce" || word == "tesla"; });
  return words;
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

std::string nearest_ids(const std::string& name) {
  std::multimap<std::size_t, std::string> by_distance;
  for (const Gpu& card : catalogue()) by_distance.emplace(edit_distance(name, join(words_of(card.id), "")), card.id);
  std::vector<std::string> ids;
  for (auto entry = by_distance.begin(); ids.size() < 4; ++entry) ids.push_back(entry->second);
  return join(ids, ", ");
}

}  // namespace

const std::vector<Gpu>& catalogue() {
  static const std::vector<Gpu> cards = [] {
    std::vector<Gpu> read;
    for (const Row& row : rows_of(cards_table)) read.push_back(read_card(row));
    return read;
  }();
  return cards;
}

Architecture architecture_of(int compute_capability) {
  static const std::vector<Row> rows = rows_of(architectures_table);
  const Row* nearest = &rows.front();
  for (const Row& row : rows) {
    if (row.capability() <= compute_capability) nearest = &row;
  }
  Architecture architecture = read_architecture(*nearest);
  architecture.compute_capability = compute_capability;
  return architecture;
}

const Gpu& find_gpu(std::string_view name) {
  const std::vector<std::string> asked = words_of(name);
  std::vector<const Gpu*> fitting;
  for (const Gpu& card : catalogue()) {
    if (words_of(card.id) == asked || words_of(card.name) == asked) return card;
    const std::vector<std::string> known = words_of(card.name);
    const auto is_known = [&](const std::string& word) { return std::ranges::count(known, word) != 0; };
    if (!asked.empty() && std::ranges::all_of(asked, is_known)) fitting.push_back(&card);
  }
  if (fitting.empty()) throw Error("no GPU is called '{}'; the nearest are {}", name, nearest_ids(join(asked, "")));
  // "3060" is the RTX 3060 and not its mobile variant, whose id only adds to that one's.
  std::vector<std::string> ids;
  for (const Gpu* card : fitting) ids.push_back(card->id);
  for (const Gpu* card : fitting) {
    if (card->id == default_gpu || std::ranges::all_of(ids, [&](const auto& id) { return id.starts_with(card->id); })) {
      return *card;
    }
  }
  throw Error("'{}' could be any of {}", name, join(ids, ", "));
}

Gpu identify(Gpu reported) {
  const Architecture& architecture = reported.architecture = architecture_of(reported.architecture.compute_capability);
  reported.fp32_lanes = architecture.fp32_rate;
  reported.fp64_lanes = architecture.fp64_rate;
  reported.pcie_generation = architecture.compute_capability >= 90 ? 5 : architecture.compute_capability >= 80 ? 4 : 3;
  const auto close = [](double a, double b) { return std::abs(a - b) <= 0.08 * b; };
  const auto card = std::ranges::find_if(catalogue(), [&](const Gpu& known) {
    return known.architecture.compute_capability == architecture.compute_capability &&
           known.multiprocessors == reported.multiprocessors && close(reported.bandwidth, known.bandwidth) &&
           close(static_cast<double>(reported.memory_bytes), static_cast<double>(known.memory_bytes));
  });
  if (card == catalogue().end()) return reported;
  reported.id = card->id;
  reported.pcie_generation = card->pcie_generation;
  reported.watts = card->watts;
  reported.launch_price_usd = card->launch_price_usd;
  return reported;
}

}  // namespace warpgauge
