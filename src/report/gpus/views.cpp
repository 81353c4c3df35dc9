// The report for people: the same sentences and tables in the terminal and on the page.

#include <fmt/core.h>

#include "base/text.hpp"
#include "report/console.hpp"
#include "report/gpus/figures.hpp"
#include "report/gpus/gpus.hpp"

namespace warpgauge {
namespace {

struct Section {
  std::string verdict;
  std::vector<Console::Column> columns;
  std::vector<Console::Row> rows;
};

std::string handle_of(const Gpu& card) { return card.id.empty() ? card.name : card.id; }

std::string format_ratio(double ratio) { return fmt::format("{:.{}f}", ratio, ratio < 0.1 ? 3 : ratio < 2 ? 2 : 1); }

Section list_of(const char* title, const std::vector<Gpu>& cards) {
  Section list{"", {{title}, {"CC"}, {"SMs"}, {"TFLOP/s"}, {"FP64"}, {"GB/s"}, {"Memory"}, {"Profile"}}};
  for (const Gpu& card : cards) {
    list.rows.push_back({handle_of(card), format_capability(card), std::to_string(card.multiprocessors),
                         fmt::format("{:.2f}", card.fp32_flops() / 1e12),
                         card.fp64_lanes > 0 ? fmt::format("{:.2f}", card.fp64_flops() / 1e12) : "none",
                         fmt::format("{:.0f}", card.bandwidth / 1e9),
                         format_figure(Unit::bytes, static_cast<double>(card.memory_bytes)),
                         card.measured ? "yes" : ""});
  }
  return list;
}

std::string verdict_on(const Gpu& base, const Gpu& card) {
  std::string text = fmt::format("{} runs at {} times the speed of {} if memory-bound, and {} times if compute-bound.",
                                 card.name, format_ratio(card.bandwidth / base.bandwidth), base.name,
                                 format_ratio(card.fp32_flops() / base.fp32_flops()));
  for (const Gpu* either : {&base, &card}) {
    if (either->fp64_lanes == 0) text += fmt::format(" {} has no double precision.", either->name);
  }
  return text;
}

// One card's figures, or two cards' and the second's over the first's.
Section figures_of(const char* title, const std::vector<Gpu>& cards, std::vector<Figure> (*figures)(const Gpu&)) {
  Section section{"", {{title}}};
  const std::vector<Figure> first = figures(cards.front()), last = figures(cards.back());
  for (const Figure& figure : first) section.rows.push_back({figure.label, format_figure(figure.unit, figure.value)});
  for (const Gpu& card : cards) section.columns.push_back({handle_of(card)});
  if (cards.size() == 1) return section;
  section.columns.push_back({"Ratio"});
  for (std::size_t i = 0; i < last.size(); ++i) {
    const std::optional<double> ratio = ratio_of(last[i], first[i]);
    section.rows[i].push_back(format_figure(last[i].unit, last[i].value));
    section.rows[i].push_back(ratio.value_or(0) > 0 ? format_ratio(*ratio) : "-");
  }
  return section;
}

void add_details(std::vector<Section>& sections, const std::vector<Gpu>& cards) {
  Section& specified = sections.emplace_back(figures_of("By specification", cards, specified_figures));
  specified.verdict = cards.size() == 1 ? cards.front().name : verdict_on(cards.front(), cards.back());
  Console::Row& capabilities = specified.rows.emplace_back(1, "Compute capability");
  for (const Gpu& card : cards) capabilities.push_back(format_capability(card));
  capabilities.resize(specified.columns.size());
  if (cards.front().measured && cards.back().measured)
    sections.push_back(figures_of("Measured", cards, measured_figures));
}

Section section_of(const CpuSpeed& cpu) {
  return {
      cpu.name,
      {{"Measured"}, {count_of(cpu.threads, "thread")}},
      {{"DRAM read", format_rate(cpu.bandwidth)}, {"FP32 multiply-add", format_figure(Unit::flops, cpu.fp32_flops)}}};
}

std::vector<Section> sections_of(const GpusReport& report) {
  std::vector<Section> sections;
  if (report.listing) {
    sections.push_back(list_of("Catalogue", report.cards));
    if (!report.local.empty()) sections.push_back(list_of("This machine", report.local));
  } else if (report.cards.size() == 1) {
    add_details(sections, report.cards);
  } else {
    for (std::size_t i = 1; i < report.cards.size(); ++i) add_details(sections, {report.cards[0], report.cards[i]});
  }
  if (report.cpu) sections.push_back(section_of(*report.cpu));
  return sections;
}

std::string element(const char* tag, std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    escaped += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : std::string(1, letter);
  }
  return fmt::format("<{0}>{1}</{0}>", tag, escaped);
}

constexpr const char* page_start = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>warpgauge gpus</title>
<style>
  :root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
  body { max-width: 56em; margin: 2em auto; padding: 0 1em; }
  h2 { font-size: 1.1em; }
  table { border-collapse: collapse; margin-bottom: 2em; font-variant-numeric: tabular-nums; }
  th, td { padding: 0.2em 0.8em; text-align: right; border-bottom: 1px solid #8884; }
  tr > :first-child { text-align: left; }
</style>
<h1>GPUs</h1>
)";

}  // namespace

std::string render_terminal(const GpusReport& report, bool colour) {
  Console console(colour);
  for (const Section& section : sections_of(report)) {
    if (!console.text().empty()) console.blank_line();
    if (!section.verdict.empty()) {
      console.paragraph(section.verdict, 0, Console::Style::bold);
      console.blank_line();
    }
    console.table(section.columns, section.rows);
  }
  if (!report.notes.empty()) console.blank_line();
  for (const std::string& note : report.notes) console.paragraph(note);
  return console.text();
}

std::string render_html(const GpusReport& report) {
  std::string page = page_start;
  for (const Section& section : sections_of(report)) {
    if (!section.verdict.empty()) page += element("h2", section.verdict);
    page += "<table>\n<tr>";
    for (const Console::Column& column : section.columns) page += element("th", column.title);
    for (const Console::Row& row : section.rows) {
      page += "</tr>\n<tr>";
      for (const std::string& cell : row) page += element("td", cell);
    }
    page += "</tr>\n</table>\n";
  }
  for (const std::string& note : report.notes) page += element("p", note);
  return page + "</html>\n";
}

}  // namespace warpgauge
