#include "findings/kernel/subject.hpp"

#include <fmt/core.h>

#include <limits>

namespace warpgauge::advice {

void Variant::split_into(std::uint64_t blocks) {
  shape.grid = {
      static_cast<std::uint32_t>(std::clamp<std::uint64_t>(blocks, 1, std::numeric_limits<std::uint32_t>::max()))};
}

void Variant::regroup(std::uint32_t threads) {
  const double growth = threads / std::max(1.0, static_cast<double>(shape.block.volume()));
  split_into(static_cast<std::uint64_t>(std::ceil(static_cast<double>(shape.grid.volume()) / growth)));
  shape.block = {threads};
  shape.dynamic_shared_bytes = static_cast<std::uint32_t>(shape.dynamic_shared_bytes * growth);
  resources.static_shared_bytes = static_cast<std::uint32_t>(resources.static_shared_bytes * growth);
}

Subject::Subject(const Gpu& card, const Kernel& owner, const LaunchGroup& launches)
    : gpu(card), kernel(owner), group(launches) {
  if (counted()) prediction_ = predict_launch(gpu, group.shape, group.resources, profile());
}

Prediction Subject::predict(const Variant& variant) const {
  return predict_launch(gpu, variant.shape, variant.resources, variant.profile);
}

// A kernel that beats the model cannot beat its memory or its instruction issue too.
Seconds Subject::saving(const Variant& mended) const {
  const Prediction after = predict(mended);
  const Seconds scaled = group.mean_seconds() * after.seconds / prediction_.seconds;
  return saving(std::max({scaled, after[Resource::dram], after[Resource::issue]}));
}

Seconds Subject::saving(Seconds mended) const {
  return (group.mean_seconds() - mended) * static_cast<double>(group.launches());
}

std::string format_mean(double value) {
  const bool whole = value >= 9.95 || std::abs(value - std::round(value)) < 0.05;
  return fmt::format("{:.{}f}", value, whole ? 0 : 1);
}

}  // namespace warpgauge::advice
