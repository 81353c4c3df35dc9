// The report for programs: one entry a card, with the same names in JSON and in CSV.

#include "base/text.hpp"
#include "record/json_fields.hpp"
#include "report/csv.hpp"
#include "report/gpus/figures.hpp"
#include "report/gpus/gpus.hpp"

namespace warpgauge {
namespace {

using json::Json;

Json value_of(std::optional<double> value) { return value ? json::write(*value) : Json(); }

Json entry_of(const Gpu& card, const Gpu* base) {
  Json entry = {
      {"id", card.id}, {"name", card.name}, {"compute_capability", card.architecture.compute_capability / 10.0}};
  const std::vector<Figure> figures = specified_figures(card);
  for (const Figure& figure : figures) entry[figure.name] = value_of(figure.value);
  if (base != nullptr) {
    const std::vector<Figure> base_figures = specified_figures(*base);
    for (std::size_t i = 0; i < figures.size(); ++i) {
      entry[figures[i].name + "_ratio"] = value_of(ratio_of(figures[i], base_figures[i]));
    }
  }
  for (const Figure& figure : measured_figures(card)) entry[figure.name] = value_of(figure.value);
  return entry;
}

Json entries_of(const std::vector<Gpu>& cards, bool compared) {
  Json entries = Json::array();
  for (const Gpu& card : cards)
    entries.push_back(entry_of(card, compared && cards.size() > 1 ? cards.data() : nullptr));
  return entries;
}

Json entry_of(const CpuSpeed& cpu) {
  return {{"name", cpu.name},
          {"threads", cpu.threads},
          {"measured_dram_read", json::write(cpu.bandwidth)},
          {"measured_fp32_flops", json::write(cpu.fp32_flops)}};
}

std::string cell_of(const Json& value) {
  if (value.is_string()) return csv_text(value.get<std::string>());
  return value.is_null() ? "" : json::dump(value);
}

}  // namespace

std::string render_json(const GpusReport& report) {
  Json object = {{"format", 1}, {"gpus", entries_of(report.cards, !report.listing)}};
  if (report.listing) object["local"] = entries_of(report.local, false);
  if (report.cpu) object["cpu"] = entry_of(*report.cpu);
  return json::dump(object) + "\n";
}

std::string render_csv(const GpusReport& report) {
  std::vector<std::pair<std::string, Json>> rows;
  for (const Json& entry : entries_of(report.local, false)) rows.emplace_back("local", entry);
  for (const Json& entry : entries_of(report.cards, !report.listing)) rows.emplace_back("gpu", entry);
  if (report.cpu) rows.emplace_back("cpu", entry_of(*report.cpu));
  std::vector<std::string> columns;
  for (const auto& [kind, entry] : rows) {
    for (const auto& item : entry.items()) {
      if (std::ranges::count(columns, item.key()) == 0) columns.push_back(item.key());
    }
  }
  std::string text = "kind," + join(columns, ",") + "\n";
  for (const auto& [kind, entry] : rows) {
    text += kind;
    for (const std::string& column : columns) text += "," + (entry.contains(column) ? cell_of(entry[column]) : "");
    text += "\n";
  }
  return text;
}

}  // namespace warpgauge
