#include "report/csv.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace warpgauge {
namespace {

std::string finding_ids(const Record& record, const Kernel& kernel) {
  std::vector<std::string> ids;
  for (const Finding& finding : record.findings) {
    if (finding.kernel == kernel.name && !kernel.name.empty()) ids.push_back(finding.id);
  }
  return join(ids, " ");
}

CsvCells cells_of(const Record& record, const Kernel& kernel, const LaunchGroup& group) {
  const Summary& later = group.later_seconds;
  const auto if_later = [&](double value) { return later.count == 0 ? "" : csv_number(value); };
  const auto if_one_shape = [&](const std::string& text) {
    return group.mixed_shapes || !group.has_shape() ? "" : text;
  };
  CsvCells cells = {
      {"kernel", csv_text(kernel.name)},
      {"times", time_word(record.origin)},
      {"gpu", group.gpu < record.gpus.size() ? csv_text(record.gpus[group.gpu].name) : ""},
      {"grid", if_one_shape(format_dim(group.shape.grid))},
      {"block", if_one_shape(format_dim(group.shape.block))},
      {"launches", std::to_string(group.launches())},
      {"total_seconds", csv_number(group.total_seconds())},
      {"mean_seconds", csv_number(group.mean_seconds())},
      {"first_seconds", csv_number(group.first_seconds)},
      {"later_mean_seconds", if_later(later.mean)},
      {"later_deviation_seconds", if_later(later.deviation())},
      {"later_min_seconds", if_later(later.min)},
      {"later_max_seconds", if_later(later.max)},
      {"registers", csv_number(group.resources.registers)},
      {"static_shared_bytes", csv_number(group.resources.static_shared_bytes)},
      {"dynamic_shared_bytes", if_one_shape(csv_number(group.shape.dynamic_shared_bytes))},
      {"local_bytes_per_thread", csv_number(group.resources.local_bytes)},
      {"occupancy", if_one_shape(csv_number(group.occupancy.fraction))},
      {"occupancy_limit", if_one_shape(name_of(group.occupancy.limit))},
      {"waves", if_one_shape(csv_number(group.occupancy.waves))},
      {"findings", csv_text(finding_ids(record, kernel))},
  };
  const Counts counts = group.profile ? group.profile->counts : Counts{};
  each_field(counts,
             [&](const char* name, double value) { cells.emplace_back(name, group.profile ? csv_number(value) : ""); });
  return cells;
}

template <class Part>
std::string row_of(const CsvCells& cells, Part part) {
  std::vector<std::string> texts;
  for (const auto& cell : cells) texts.emplace_back(cell.*part);
  return join(texts, ",") + "\n";
}

}  // namespace

std::string csv_text(std::string_view text) {
  std::string cell = printable(text);
  if (const std::string_view seen = trim(cell); !seen.empty() && contains("=+-@", seen.substr(0, 1)))
    cell.insert(cell.begin(), '\'');
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + "\"";
}

std::string csv_number(double value) { return fmt::format("{:.10g}", value); }

std::string csv_header(const CsvCells& cells) { return row_of(cells, &CsvCells::value_type::first); }

std::string csv_row(const CsvCells& cells) { return row_of(cells, &CsvCells::value_type::second); }

std::string render_csv(const Record& record) {
  std::string text = csv_header(cells_of(record, {}, {}));
  for (const Kernel& kernel : record.kernels) {
    for (const LaunchGroup& group : kernel.groups) text += csv_row(cells_of(record, kernel, group));
  }
  return text;
}

}  // namespace warpgauge
