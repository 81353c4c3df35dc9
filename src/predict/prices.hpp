#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gpus/gpu.hpp"
#include "record/fields.hpp"

namespace warpgauge {

struct Price {
  enum class Kind : std::uint8_t { launch, given, hourly };

  double usd = 0;
  Kind kind = Kind::launch;
};
WARPGAUGE_NAMES(Price::Kind, "launch", "given", "hourly")
WARPGAUGE_FIELDS(Price, usd, kind)

class Prices {
 public:
  Prices() = default;

  // Each text is NAME=USD or NAME=USD/h, for one of `cards`. Throws if it is not.
  Prices(const std::vector<std::string>& texts, const std::vector<Gpu>& cards);

  // The given price or else, unless those are hourly, the launch price.
  std::optional<Price> of(const Gpu& gpu) const;

 private:
  std::map<std::string, Price> given_;
  bool hourly_ = false;
};

}  // namespace warpgauge
