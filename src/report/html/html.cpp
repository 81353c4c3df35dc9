#include "report/html/html.hpp"

#include <fmt/core.h>

#include "report/html/page_data.hpp"
#include "report/prediction.hpp"

namespace warpgauge {
namespace {

constexpr const char* page =
#include "page_html.inc"
    ;
constexpr const char* style =
#include "page_css.inc"
    ;
constexpr const char* script =
#include "page_js.inc"
    ;
constexpr const char* chart_library =
#include "chart_js.inc"
    ;

// In JSON a `<` can only be inside a string. Without it, no text can end the element or open a comment.
std::string without_tags(const std::string& json) {
  std::string text;
  for (const char letter : json) text += letter == '<' ? "\\u003c" : std::string_view(&letter, 1);
  return text;
}

Forecast with_longest_kernels(Forecast forecast) {
  constexpr std::size_t most = 50;
  if (forecast.cards.front().kernels.size() <= most) return forecast;
  for (CardForecast& card : forecast.cards) card.kernels.resize(most);
  forecast.notes.push_back(fmt::format("The page lists the record's {} longest kernels; --json has all.", most));
  return forecast;
}

std::string page_with(const std::string& data, bool charts) {
  return fmt::format(fmt::runtime(page), fmt::arg("style", style), fmt::arg("script", script),
                     fmt::arg("charts", charts ? chart_library : ""), fmt::arg("data", without_tags(data)));
}

}  // namespace

std::string render_html(const Record& record) { return page_with(page_data(record), !record.kernels.empty()); }

std::string render_html(const Forecast& forecast) {
  return page_with(fmt::format(R"({{"forecast": {}}})", to_json(with_longest_kernels(forecast))), true);
}

}  // namespace warpgauge
