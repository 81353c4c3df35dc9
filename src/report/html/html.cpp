#include "report/html/html.hpp"

#include <fmt/core.h>

#include "report/html/page_data.hpp"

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

}  // namespace

std::string render_html(const Record& record) {
  return fmt::format(fmt::runtime(page), fmt::arg("style", style), fmt::arg("script", script),
                     fmt::arg("charts", record.kernels.empty() ? "" : chart_library),
                     fmt::arg("data", without_tags(page_data(record))));
}

}  // namespace warpgauge
