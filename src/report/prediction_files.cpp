#include "record/json_fields.hpp"
#include "report/csv.hpp"
#include "report/prediction.hpp"

namespace warpgauge {
namespace {

template <class Enum>
std::string name_in(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

std::string obstacles_of(const CardForecast& card, const std::string& kernel) {
  std::string kinds;
  for (const Obstacle& obstacle : card.obstacles) {
    const bool applies = kernel.empty() || obstacle.kernel == kernel;
    if (applies && kinds.find(name_in(obstacle.kind)) == std::string::npos) {
      kinds += (kinds.empty() ? "" : " ") + name_in(obstacle.kind);
    }
  }
  return kinds;
}

CsvCells cells_of(const CardForecast& card, const KernelForecast& kernel) {
  const bool all = &kernel == &card.all_kernels;
  const auto if_all = [&](std::optional<double> value) { return all && value ? csv_number(*value) : ""; };
  const auto truth = [](bool value) { return value ? "true" : "false"; };
  std::string shares;
  for (const Share& share : kernel.shares) {
    shares += fmt::format("{}{}={:.3f}", shares.empty() ? "" : " ", share.resource, share.fraction);
  }
  return {{"gpu", csv_text(card.id)},
          {"name", csv_text(card.name)},
          {"kernel", csv_text(kernel.name)},
          {"times", card.times},
          {"basis", name_in(kernel.basis)},
          {"checked", truth(card.checked)},
          {"launches", std::to_string(kernel.launches)},
          {"seconds", csv_number(kernel.time.seconds)},
          {"low_seconds", csv_number(kernel.time.low_seconds)},
          {"high_seconds", csv_number(kernel.time.high_seconds)},
          {"speedup", csv_number(kernel.speedup)},
          {"limiter", kernel.limiter},
          {"shares", shares},
          {"program_seconds", if_all(card.program.seconds)},
          {"program_low_seconds", if_all(card.program.low_seconds)},
          {"program_high_seconds", if_all(card.program.high_seconds)},
          {"program_speedup", if_all(card.program_speedup)},
          {"data_fits", truth(card.data_fits)},
          {"launches_legal", truth(card.launches_legal)},
          {"trips_watchdog", truth(card.trips_watchdog)},
          {"obstacles", obstacles_of(card, kernel.name)},
          {"ranked", truth(card.ranked)},
          {"price_usd", all && card.price ? csv_number(card.price->usd) : ""},
          {"price_kind", all && card.price ? name_in(card.price->kind) : ""},
          {"work_per_dollar", if_all(card.work_per_dollar)},
          {"program_work_per_dollar", if_all(card.program_work_per_dollar)}};
}

}  // namespace

std::string render_csv(const Forecast& forecast) {
  std::string text = csv_header(cells_of({}, {}));
  for (const CardForecast& card : forecast.cards) {
    text += csv_row(cells_of(card, card.all_kernels));
    for (const KernelForecast& kernel : card.kernels) text += csv_row(cells_of(card, kernel));
  }
  return text;
}

std::string to_json(const Forecast& forecast) {
  json::Json object = json::write(forecast);
  object["notes"] = json::write(caveats(forecast));
  object["headline"] = headline(forecast);
  object["verdict"] = verdict(forecast);
  return json::dump(object) + "\n";
}

}  // namespace warpgauge
