#include "report/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <map>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "record/names.hpp"
#include "report/console.hpp"
#include "report/verdict.hpp"

namespace warpgauge {
namespace {

using Style = Console::Style;

constexpr std::size_t most_faults = 5, most_advice = 5, most_kernels = 8, most_rows = 6, most_explained = 4;
constexpr std::size_t table_name_width = 27, name_width = 36;

template <class Item>
std::span<const Item> first(const std::vector<Item>& items, std::size_t count) {
  return std::span(items).first(std::min(count, items.size()));
}

void say_more(Console& out, std::size_t total, std::size_t shown, std::string_view noun) {
  if (total > shown) out.line(fmt::format("and {} in --html and --json", count_of(total - shown, noun)), 2, Style::dim);
}

void show_finding(Console& out, const Record& record, const Finding& finding, std::size_t alike) {
  const std::string subject =
      finding.kernel.empty() ? finding.id : finding.id + " in " + short_name(finding.kernel, name_width);
  out.blank_line();
  out.line(subject + (alike > 0 ? fmt::format(", and {} more", alike) : ""), 0,
           finding.fault ? Style::red : Style::yellow);
  out.paragraph(finding.evidence, 2);
  if (finding.source.known()) {
    const std::string code(trim(quoted_line(record.sources, finding.source)));
    out.line(format_location(finding.source) + (code.empty() ? "" : "   " + code), 2, Style::bold);
  }
  const std::string saving =
      finding.fault ? "" : fmt::format(" Saves about {}, predicted.", format_time(finding.saves_seconds));
  out.paragraph(finding.fix + saving, 2, Style::green);
}

// The faults, then the largest savings, each cause once. Start-up and copies outweigh the kernels of any short run, so
// the last two places are kept for advice about kernels.
void show_findings(Console& out, const Record& record) {
  std::map<std::string, std::size_t> advice_by_id;
  for (const Finding& finding : record.findings) advice_by_id[finding.id] += finding.fault ? 0 : 1;
  std::size_t faults = 0, advice = 0, about_program = 0, covered = 0;
  for (const Finding& finding : record.findings) {
    std::size_t alike = 0;
    if (finding.fault) {
      if (faults++ >= most_faults) continue;
    } else {
      const bool has_room = advice < most_advice && (!finding.kernel.empty() || about_program < most_advice - 2);
      if (!has_room || advice_by_id[finding.id] == 0) continue;
      alike = std::exchange(advice_by_id[finding.id], 0) - 1;
      ++advice;
      about_program += finding.kernel.empty() ? 1 : 0;
    }
    show_finding(out, record, finding, alike);
    covered += alike + 1;
  }
  say_more(out, record.findings.size(), covered, "more finding");
}

std::string spread_of(const Kernel& kernel) {
  const Summary& later = kernel.later_seconds;
  if (later.count < 2 || later.mean <= 0) return later.count == 0 ? "" : format_time(later.mean);
  return fmt::format("{} ±{:.0f}%", format_time(later.mean), 100 * later.deviation() / later.mean);
}

std::string waves_of(const Occupancy& occupancy) {
  if (occupancy.waves < 0.01) return "under 0.01 waves";
  return fmt::format("{:.{}f} waves", occupancy.waves, occupancy.waves < 10 ? 2 : 0);
}

std::string shape_of(const Kernel& kernel) {
  const LaunchGroup& group = kernel.groups.front();
  const std::string others =
      kernel.groups.size() > 1 ? fmt::format(" (and {})", count_of(kernel.groups.size() - 1, "other shape")) : "";
  std::vector<std::string> facts = {
      fmt::format("{} of {}{}", count_of(group.shape.grid.volume(), "block"),
                  group.shape.block.volume() == 1 ? "1 thread" : format_dim(group.shape.block) + " threads", others),
      waves_of(group.occupancy), count_of(group.resources.registers, "register")};
  if (const double shared = group.resources.static_shared_bytes + group.shape.dynamic_shared_bytes; shared > 0) {
    facts.push_back(format_bytes(shared) + " shared");
  }
  if (group.resources.local_bytes > 0) facts.push_back(format_bytes(group.resources.local_bytes) + " local");
  facts.push_back(
      fmt::format("occupancy {}{}", format_percent(group.occupancy.fraction),
                  group.occupancy.fraction < 1 ? fmt::format(", limited by {}", name_of(group.occupancy.limit)) : ""));
  if (std::string sampling = sampling_of(group); !sampling.empty()) facts.push_back(std::move(sampling));
  return join(facts, ", ");
}

void show_kernels(Console& out, const Record& record) {
  if (record.kernels.empty()) return;
  std::vector<Console::Row> rows;
  for (const Kernel& kernel : first(record.kernels, most_kernels)) {
    rows.push_back({short_name(kernel.name, table_name_width), format_count(kernel.launches),
                    format_time(kernel.total_seconds()), format_time(kernel.first_seconds), spread_of(kernel)});
  }
  out.blank_line();
  out.table(
      {{fmt::format("Kernels, {}", time_word(record.origin))}, {"launches"}, {"total"}, {"first"}, {"each later"}},
      rows);
  say_more(out, record.kernels.size(), rows.size(), "more kernel");
  out.blank_line();
  for (const Kernel& kernel : first(record.kernels, most_explained)) {
    const std::string said = kernel_verdict(kernel);
    out.paragraph(short_name(kernel.name, name_width + 8) + (said.empty() ? "" : ": " + said), 2);
    if (kernel.groups.front().has_shape()) out.paragraph(shape_of(kernel), 4, Style::dim);
  }
}

std::string bar(double fraction) {
  constexpr double cells = 40;
  std::string text;
  for (int i = 0; i < std::lround(cells * std::min(fraction, 1.0)); ++i) text += "█";
  return text;
}

void show_time(Console& out, const Record& record) {
  const TimeBreakdown& time = record.time;
  if (record.gpus.empty() || time.wall() <= 0) return;
  std::vector<Console::Row> rows;
  for (const Phase phase : phases_by_time(time)) {
    const double share = time[phase] / time.wall();
    const bool always_shown = phase == Phase::kernels || (phase == Phase::warpgauge && time[phase] > 0);
    if (share >= 0.001 || always_shown)
      rows.push_back({describe(phase), format_time(time[phase]), format_percent(share), bar(share)});
  }
  out.blank_line();
  out.table({{fmt::format("Time, {}", time_word(record.origin))}, {format_time(time.wall())}, {""}, {"", true}}, rows);
}

void show_copies(Console& out, const Record& record) {
  std::vector<Console::Row> rows;
  for (const CopyGroup& copies : first(record.copies, most_rows)) {
    rows.push_back({describe(copies), format_count(copies.count), format_bytes(static_cast<double>(copies.bytes)),
                    format_time(copies.seconds), format_rate(copies.rate())});
  }
  if (rows.empty()) return;
  out.blank_line();
  out.table({{fmt::format("Copies, {}", time_word(record.origin))}, {"count"}, {"size"}, {"time"}, {"rate"}}, rows);
}

void show_ranges(Console& out, const Record& record) {
  std::vector<Console::Row> rows;
  for (const Range& range : first(record.ranges, most_rows)) {
    rows.push_back({range.name, format_count(range.count), format_time(range.host_seconds),
                    format_time(range.kernel_seconds), format_time(range.copy_seconds)});
  }
  if (rows.empty()) return;
  out.blank_line();
  out.table(
      {{fmt::format("NVTX ranges, {}", time_word(record.origin))}, {"count"}, {"open for"}, {"kernels"}, {"copies"}},
      rows);
  say_more(out, record.ranges.size(), rows.size(), "more range");
}

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != 0;
}

}  // namespace

std::string render_terminal(const Record& record, bool colour) {
  Console out(colour);
  out.paragraph(headline(record), 0, Style::bold);
  out.paragraph(verdict(record));
  for (const std::string& caveat : caveats(record)) out.paragraph(caveat, 0, Style::yellow);
  show_findings(out, record);
  show_kernels(out, record);
  show_time(out, record);
  show_copies(out, record);
  show_ranges(out, record);
  return out.text();
}

bool wants_colour(int file) {
  if (is_set("NO_COLOR")) return false;
  if (is_set("CLICOLOR_FORCE")) return std::string_view(std::getenv("CLICOLOR_FORCE")) != "0";
  return isatty(file) != 0 && is_set("TERM") && std::string_view(std::getenv("TERM")) != "dumb";
}

}  // namespace warpgauge
