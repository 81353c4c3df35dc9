#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace warpgauge {

// One line on standard error, if that is a terminal, for work that has taken a while.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  // Another name, or a fraction that falls, starts the estimate of the time left again.
  void show(std::string_view what, double fraction);
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  std::string what_;
  double fraction_ = 0, first_fraction_ = 0;
  Clock::time_point created_ = Clock::now(), started_, drawn_;
  bool visible_ = false;
};

}  // namespace warpgauge
