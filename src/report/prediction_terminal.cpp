#include <fmt/core.h>

#include "base/text.hpp"
#include "record/names.hpp"
#include "report/console.hpp"
#include "report/prediction.hpp"

namespace warpgauge {
namespace {

using Style = Console::Style;

// With more cards than this, only the fastest is described.
constexpr std::size_t most_described_cards = 4;
constexpr std::size_t most_kernels = 5, most_shares = 5, name_width = 30;

std::string marked(const CardForecast& card, const std::string& text) {
  return card.times == "measured" ? text : "≈" + text;
}

// "44.1-69.0 µs"
std::string format_range(const Estimate& time) {
  if (time.low_seconds == time.high_seconds) return "";
  const std::string low = format_time(time.low_seconds), high = format_time(time.high_seconds);
  const bool one_unit = low.substr(low.find(' ')) == high.substr(high.find(' '));
  return fmt::format("{}-{}", one_unit ? low.substr(0, low.find(' ')) : low, high);
}

std::string range_cell(const CardForecast& card, const Estimate& time) {
  return card.times == "measured" ? card.times : format_range(time);
}

std::string label(const CardForecast& card) { return card.id + (card.checked ? "" : "*"); }

void add_ranking(Console& console, const Forecast& forecast) {
  std::vector<Console::Row> rows;
  for (const CardForecast& card : forecast.cards) {
    if (!card.ranked || card.kernels.empty()) continue;
    const KernelForecast& all = card.all_kernels;
    rows.push_back({label(card), marked(card, format_time(all.time.seconds)), range_cell(card, all.time),
                    marked(card, format_speedup(all.speedup)), all.limiter.empty() ? "unknown" : all.limiter,
                    marked(card, format_time(card.program.seconds))});
  }
  if (rows.empty()) return;
  console.blank_line();
  console.table({{"Card (≈ predicted)"}, {"Kernels"}, {"Range"}, {"Speed-up"}, {"Limiter", true}, {"Program"}}, rows);
}

void add_value(Console& console, const Forecast& forecast) {
  std::vector<const CardForecast*> priced;
  for (const CardForecast& card : forecast.cards) {
    if (card.work_per_dollar) priced.push_back(&card);
  }
  if (priced.empty()) return;
  std::ranges::stable_sort(priced, std::greater{}, &CardForecast::work_per_dollar);
  std::vector<Console::Row> rows;
  for (const CardForecast* card : priced) {
    const Price price = card->price.value_or(Price{});
    const double work = card->work_per_dollar.value_or(0);
    rows.push_back({label(*card), format_price(price), names_of(price.kind).at(static_cast<std::size_t>(price.kind)),
                    marked(*card, work < 100 ? fmt::format("{:.3g}", work) : format_count(std::llround(work))),
                    "≈" + format_percent(work / priced.front()->work_per_dollar.value_or(1))});
  }
  const bool hourly = priced.front()->price.value_or(Price{}).kind == Price::Kind::hourly;
  console.blank_line();
  console.table({{"Work per dollar"},
                 {"Price"},
                 {"", true},
                 {hourly ? "Runs a dollar" : "Runs an hour a dollar"},
                 {"Of the best"}},
                rows);
}

void add_details(Console& console, const CardForecast& card) {
  console.blank_line();
  std::vector<const KernelForecast*> kernels;
  kernels.reserve(card.kernels.size());
  for (const KernelForecast& kernel : card.kernels) kernels.push_back(&kernel);
  std::ranges::stable_sort(kernels, std::greater{}, [](const KernelForecast* kernel) { return kernel->time.seconds; });
  kernels.resize(std::min(kernels.size(), most_kernels));
  console.line(fmt::format("{}, {}", card.name, card.times), 0, Style::bold);
  const std::string range = format_range(card.program);
  console.paragraph(fmt::format("The program takes {}{}.{}", marked(card, format_time(card.program.seconds)),
                                range.empty() ? "" : " (" + range + ")",
                                card.can_run() ? " Its data fits, and its launches are legal." : ""),
                    2);
  for (const KernelForecast* kernel : kernels) {
    console.line(fmt::format("{}  {} ({}), {}", short_name(kernel->name, name_width),
                             marked(card, format_time(kernel->time.seconds)), range_cell(card, kernel->time),
                             marked(card, format_speedup(kernel->speedup))),
                 2);
    std::vector<std::string> shares;
    for (const Share& share : kernel->shares) {
      if (shares.size() < most_shares)
        shares.push_back(fmt::format("{} ≈{}", share.resource, format_percent(share.fraction)));
    }
    if (!shares.empty()) console.line("busy: " + join(shares, ", "), 4, Style::dim);
    if (kernel->basis == Basis::ratios) {
      console.line(fmt::format("by ratios: {} the FP32 rate, {} the bandwidth", format_speedup(card.compute_ratio),
                               format_speedup(card.bandwidth_ratio)),
                   4, Style::dim);
    }
  }
  if (card.kernels.size() > kernels.size()) {
    console.line(fmt::format("and {}", count_of(card.kernels.size() - kernels.size(), "more kernel")), 2, Style::dim);
  }
}

// The first of each kind.
std::vector<std::string> obstacle_texts(const CardForecast& card) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < names_of(Obstacle::Kind{}).size(); ++i) {
    const auto kind = static_cast<Obstacle::Kind>(i);
    const auto first = std::ranges::find(card.obstacles, kind, &Obstacle::kind);
    if (first == card.obstacles.end()) continue;
    const auto more = std::ranges::count(card.obstacles, kind, &Obstacle::kind) - 1;
    const std::string others = more == 0 ? "" : " and " + count_of(more, "more kernel");
    texts.push_back(first->kernel.empty()
                        ? first->text
                        : fmt::format("{}{}: {}", short_name(first->kernel, name_width), others, first->text));
  }
  return texts;
}

// Cards that meet the same obstacles share their lines.
void add_obstacles(Console& console, const Forecast& forecast, bool can_run) {
  std::map<std::vector<std::string>, std::vector<std::string>> lines;
  for (const CardForecast& card : forecast.cards) {
    if (card.can_run() == can_run && !card.obstacles.empty()) lines[obstacle_texts(card)].push_back(card.id);
  }
  if (lines.empty()) return;
  console.blank_line();
  console.line(can_run ? "Can run it, with a risk" : "Cannot run it as it is", 0, can_run ? Style::yellow : Style::red);
  for (const auto& [texts, cards] : lines) {
    console.paragraph(join(cards, ", "), 2, Style::bold);
    for (const std::string& text : texts) console.paragraph(text, 4);
  }
}

}  // namespace

std::string render_terminal(const Forecast& forecast, bool colour) {
  const Baseline& baseline = forecast.baseline;
  Console console(colour);
  console.paragraph(headline(forecast), 0, Style::dim);
  console.paragraph(verdict(forecast), 0, Style::bold);
  if (baseline.kernel_seconds > 0) {
    console.paragraph(fmt::format("Speed-ups are over the record's {} in kernels, {}, of a program of {}.",
                                  format_time(baseline.kernel_seconds), time_word(baseline.origin),
                                  format_time(baseline.program_seconds)));
  }
  add_ranking(console, forecast);
  add_value(console, forecast);
  add_obstacles(console, forecast, false);
  add_obstacles(console, forecast, true);
  for (const CardForecast& card : forecast.cards) {
    if (card.ranked && !card.kernels.empty()) add_details(console, card);
    if (forecast.cards.size() > most_described_cards) break;
  }
  console.blank_line();
  for (const std::string& caveat : caveats(forecast)) console.paragraph(caveat, 0, Style::dim);
  return console.text();
}

}  // namespace warpgauge
