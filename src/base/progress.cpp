#include "base/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"

namespace warpgauge {

void ProgressBar::show(std::string_view what, double fraction) {
  using namespace std::chrono_literals;
  constexpr std::size_t width = 24;
  const Clock::time_point now = Clock::now();
  if (what != what_ || fraction < fraction_) {
    what_ = what;
    first_fraction_ = fraction;
    started_ = now;
  }
  fraction_ = fraction;
  if (now - created_ < 500ms || now - drawn_ < 100ms || isatty(STDERR_FILENO) == 0) return;
  drawn_ = now;
  visible_ = true;
  const double gained = fraction - first_fraction_, spent = std::chrono::duration<double>(now - started_).count();
  const std::string left = gained > 0 ? fmt::format(", {:.0f} s left", std::ceil(spent * (1 - fraction) / gained)) : "";
  const std::string filled(static_cast<std::size_t>(std::clamp(fraction, 0.0, 1.0) * width), '#');
  fmt::print(stderr, "\r{:.30} [{:<{}}] {:.0f}%{}\x1b[K\r", printable(what), filled, width, 100 * fraction, left);
}

void ProgressBar::clear() {
  if (std::exchange(visible_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace warpgauge
