#include "predict/prices.hpp"

#include <algorithm>
#include <charconv>

#include "base/error.hpp"
#include "base/text.hpp"
#include "gpus/catalogue.hpp"

namespace warpgauge {
namespace {

// No card sells for less, and none rents for more.
constexpr double least_purchase_usd = 20;
constexpr double least_usd = 1e-4, most_usd = 1e9;

Price parse_price(std::string_view text) {
  std::string_view amount = trim(text);
  if (amount.starts_with('$')) amount.remove_prefix(1);
  double usd = 0;
  const char* rest = std::from_chars(amount.data(), amount.data() + amount.size(), usd).ptr;
  const std::string_view unit = amount.substr(rest - amount.data());
  const bool by_the_hour = unit == "/h" || unit == "/hr" || unit == "/hour";
  const bool plausible = usd >= least_usd && usd <= most_usd;
  if (!plausible || !(unit.empty() || by_the_hour)) {
    throw Error("'{}' is not a price; give a positive number of dollars, as in 1599 or 2.49/h", printable(text));
  }
  return {usd, by_the_hour || usd < least_purchase_usd ? Price::Kind::hourly : Price::Kind::given};
}

}  // namespace

Prices::Prices(const std::vector<std::string>& texts, const std::vector<Gpu>& cards) {
  for (const std::string& text : texts) {
    try {
      const std::size_t equals = text.find('=');
      if (equals == std::string::npos || equals == 0) throw Error("write NAME=USD, as in rtx-4090=1599 or h200=3.50/h");
      const std::string id = find_gpu(text.substr(0, equals)).id;
      const Price price = parse_price(text.substr(equals + 1));
      const bool hourly = price.kind == Price::Kind::hourly;
      if (std::ranges::count(cards, id, &Gpu::id) == 0) throw Error("{} is not among the cards of --gpu", id);
      if (given_.contains(id)) throw Error("{} already has a price", id);
      if (!given_.empty() && hourly != hourly_) {
        throw Error("hourly prices (with /h, or under ${}) and purchase prices cannot be compared; give one kind",
                    least_purchase_usd);
      }
      given_[id] = price;
      hourly_ = hourly;
    } catch (const Error& error) {
      throw Error("--price {}: {}", printable(text), error.what());
    }
  }
}

std::optional<Price> Prices::of(const Gpu& gpu) const {
  if (const auto given = given_.find(gpu.id); given != given_.end()) return given->second;
  if (hourly_ || gpu.launch_price_usd <= 0) return std::nullopt;
  return Price{gpu.launch_price_usd};
}

}  // namespace warpgauge
