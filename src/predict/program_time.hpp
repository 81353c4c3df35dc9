#pragma once

#include "predict/scaling.hpp"

namespace warpgauge::predict {

// The whole program's time with another card in the same host.
class ProgramTime {
 public:
  ProgramTime(const Record& record, const Gpu& target) : record_(record), target_(target) {}

  // As it was recorded, without warpgauge's own pauses.
  Seconds recorded() const { return record_.time.wall() - record_.time[Phase::warpgauge]; }

  void add_group(const LaunchGroup& group, const Estimate& factor);
  Estimate estimate() const;

 private:
  Estimate change_in_copies() const;

  const Record& record_;
  const Gpu& target_;
  Seconds kernel_seconds_ = 0;
  Estimate change_in_kernels_;
};

}  // namespace warpgauge::predict
