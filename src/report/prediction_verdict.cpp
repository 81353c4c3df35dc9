#include <fmt/core.h>

#include "report/prediction.hpp"

namespace warpgauge {
namespace {

std::string time_with_range(const CardForecast& card, const Estimate& time) {
  if (card.times == "measured") return format_time(time.seconds) + ", measured";
  return fmt::format("{}, predicted ({} to {})", format_time(time.seconds), format_time(time.low_seconds),
                     format_time(time.high_seconds));
}

std::string on_speed(const Forecast& forecast) {
  const CardForecast& first = forecast.cards.front();
  const bool alone = forecast.cards.size() == 1;
  std::string text =
      fmt::format("{} the {}{} kernels take {}, and the whole program {}{}.", alone ? "On" : "Fastest is", first.name,
                  alone ? "" : ":", time_with_range(first, first.all_kernels.time),
                  first.times == "measured" ? "" : "≈", format_time(first.program.seconds));
  const auto rivals = std::ranges::count_if(forecast.cards, [&](const CardForecast& card) {
    return &card != &first && card.ranked && card.all_kernels.time.low_seconds < first.all_kernels.time.high_seconds;
  });
  if (rivals > 0) text += fmt::format(" Its range overlaps that of {}.", count_of(rivals, "other card"));
  return text;
}

std::string on_value(const Forecast& forecast) {
  const auto priced =
      std::ranges::count_if(forecast.cards, [](const CardForecast& card) { return card.work_per_dollar.has_value(); });
  const CardForecast* best = best_value(forecast);
  if (priced < 2 || !best->price) return "";
  return fmt::format(" Of the {} with a price, the {} does most work per dollar, at {}{}.", priced, best->name,
                     best->price->kind == Price::Kind::launch ? "its launch price of " : "",
                     format_price(*best->price));
}

std::string on_prices(const Forecast& forecast) {
  const auto any = [&](Price::Kind kind) {
    return std::ranges::any_of(forecast.cards,
                               [&](const CardForecast& card) { return card.price && card.price->kind == kind; });
  };
  const std::string start = "Work per dollar is the kernels' speed over ";
  if (any(Price::Kind::hourly)) return start + "the hourly prices that you gave.";
  if (any(Price::Kind::given))
    return start + "the prices that you gave" + (any(Price::Kind::launch) ? ", and launch prices for the rest." : ".");
  return (any(Price::Kind::launch) ? start + "launch prices" : "No launch price is known for these cards") +
         ": give today's with --price NAME=USD, or hourly ones with NAME=USD/h.";
}

}  // namespace

std::string format_speedup(double speedup) {
  return speedup >= 99.95 ? fmt::format("{:.0f}x", speedup)
                          : fmt::format("{:#.{}g}x", speedup, speedup < 0.995 ? 2 : 3);
}

std::string format_price(const Price& price) {
  if (price.kind == Price::Kind::hourly) return fmt::format("${:.{}f}/h", price.usd, price.usd < 0.1 ? 4 : 2);
  return "$" + format_count(std::llround(price.usd));
}

const CardForecast* best_value(const Forecast& forecast) {
  const auto best = std::ranges::max_element(forecast.cards, {}, &CardForecast::work_per_dollar);
  return best != forecast.cards.end() && best->work_per_dollar ? &*best : nullptr;
}

std::string headline(const Forecast& forecast) {
  const Baseline& baseline = forecast.baseline;
  return fmt::format("{}, predicted from a run {} {}", baseline.program,
                     baseline.origin == Origin::measured ? "measured on" : "emulated as", baseline.gpu);
}

std::string verdict(const Forecast& forecast) {
  const CardForecast& first = forecast.cards.front();
  const bool timed = first.ranked && !first.kernels.empty();
  const std::string ranking = timed ? on_speed(forecast) + on_value(forecast) : "";
  if (!first.can_run()) {
    const std::string refusal = forecast.cards.size() == 1
                                    ? fmt::format("The {} cannot run it as it is.", first.name)
                                    : fmt::format("None of the {} cards can run it as it is.", forecast.cards.size());
    return timed ? fmt::format("{} These times are for the part that did run. {}", refusal, ranking) : refusal;
  }
  const auto unable = std::ranges::count(forecast.cards, false, &CardForecast::can_run);
  const std::string others = unable == 0 ? "" : fmt::format(" {} cannot run it as it is.", count_of(unable, "card"));
  return (timed ? ranking : "No kernel ran in the record, so no card has a time.") + others;
}

std::vector<std::string> caveats(const Forecast& forecast) {
  std::vector<std::string> texts = forecast.notes;
  texts.push_back(on_prices(forecast));
  return texts;
}

}  // namespace warpgauge
