#pragma once

// Carries the time of one launch group from the record's card to another.

#include "model/kernel_time.hpp"
#include "predict/forecast.hpp"

namespace warpgauge::predict {

// The model has been held against real programs on this architecture.
bool is_checked(const Gpu& gpu);

// From Pascal on. Older cards have other caches and schedulers than the model's.
bool is_modelled(const Gpu& gpu);

bool is_same_card(const Gpu& one, const Gpu& other);

// Then the record's times need no prediction.
bool is_measured_on(const Record& record, const Gpu& gpu);

// The build that this card would run, if the record has it. Cards before sm_75 borrow that one's.
const KernelBuild* build_for(const Kernel& kernel, const std::string& function, const Gpu& gpu);

struct Scaled {
  Estimate factor;  // of the recorded time
  Basis basis = Basis::measured;
  std::optional<Prediction> model;
};

class RecordedGroup {
 public:
  RecordedGroup(const Record& record, const Kernel& kernel, const LaunchGroup& group);

  KernelResources resources_on(const Gpu& target) const;
  Scaled scale_to(const Gpu& target) const;

  const Kernel& kernel;
  const LaunchGroup& group;
  const Gpu& source;

 private:
  double spread(const Gpu& target, double factor) const;
  Estimate by_ratios(const Gpu& target) const;

  bool measured_;
  std::optional<Prediction> on_source_;
};

}  // namespace warpgauge::predict
