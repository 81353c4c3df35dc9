#pragma once

#include <optional>
#include <string>

#include "model/first_order.hpp"
#include "model/kernel_time.hpp"
#include "record/record.hpp"

namespace warpgauge::advice {

// A launch as the model sees it. A rule mends a copy, and asks what that saves.
struct Variant {
  LaunchShape shape;
  KernelResources resources;
  KernelProfile profile;

  // The same work in this many blocks, or in blocks of this many threads.
  void split_into(std::uint64_t blocks);
  void regroup(std::uint32_t threads);
};

// One kernel's launches of one shape.
class Subject {
 public:
  Subject(const Gpu& card, const Kernel& owner, const LaunchGroup& launches);

  const Gpu& gpu;
  const Kernel& kernel;
  const LaunchGroup& group;

  bool counted() const { return group.profile.has_value(); }
  Occupancy occupancy() const { return occupancy_of(gpu, group.shape, group.resources); }
  TimedLaunch timed() const { return {gpu, group.shape, group.resources, group.mean_seconds()}; }

  // These need counts.
  const KernelProfile& profile() const { return *group.profile; }
  const Prediction& prediction() const { return prediction_; }
  Variant variant() const { return {group.shape, group.resources, profile()}; }
  Prediction predict(const Variant& variant) const;

  // Over all the launches: by the model's ratio, or if each took `mended` seconds.
  Seconds saving(const Variant& mended) const;
  Seconds saving(Seconds mended) const;

  // The line for which `measure(counts)` is greatest; with no lines, the whole kernel.
  template <class Measure>
  LineCounts worst_line(Measure measure) const {
    const std::vector<LineCounts>& lines = profile().lines;
    const auto worst =
        std::ranges::max_element(lines, {}, [&](const LineCounts& line) { return measure(line.counts); });
    return worst == lines.end() ? LineCounts{{}, profile().counts} : *worst;
  }

 private:
  Prediction prediction_;
};

struct Advice {
  Location source;
  std::string evidence, fix;
  Seconds saves = 0;
};

// "32", "4.5"
std::string format_mean(double value);

}  // namespace warpgauge::advice
