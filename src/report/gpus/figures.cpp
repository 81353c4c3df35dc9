#include "report/gpus/figures.hpp"

#include <fmt/core.h>

#include <cmath>

namespace warpgauge {
namespace {

std::optional<double> known(double value) { return value > 0 ? std::optional(value) : std::nullopt; }

// "1.98 G", and the unit.
std::string with_prefix(double value, const char* unit) {
  std::string text = format_bytes(value);
  text.pop_back();
  return text + unit;
}

}  // namespace

std::vector<Figure> specified_figures(const Gpu& card) {
  const double multiprocessors = card.multiprocessors;
  return {{"fp32_flops", "FP32", Unit::flops, card.fp32_flops()},
          {"fp64_flops", "FP64", Unit::flops, card.fp64_flops()},
          {"bandwidth", "Bandwidth", Unit::bytes_per_second, known(card.bandwidth)},
          {"cores", "Cores", Unit::count, card.fp32_lanes * multiprocessors},
          {"multiprocessors", "Multiprocessors", Unit::count, multiprocessors},
          {"fp32_lanes", "Cores a multiprocessor", Unit::count, card.fp32_lanes},
          {"clock_hz", "Clock", Unit::hertz, card.clock_hz},
          {"memory_bytes", "Memory", Unit::bytes, static_cast<double>(card.memory_bytes)},
          {"l2_bytes", "L2 cache", Unit::bytes, known(static_cast<double>(card.l2_bytes))},
          {"watts", "Power", Unit::watts, known(card.watts)},
          {"launch_price_usd", "Price at launch", Unit::dollars, known(card.launch_price_usd)}};
}

std::vector<Figure> measured_figures(const Gpu& card) {
  const Measurements measured = card.measured.value_or(Measurements{});
  std::vector<Figure> figures;
  figures.reserve(quantities.size());
  for (const Quantity& quantity : quantities) {
    figures.push_back(
        {std::string("measured_") + quantity.name, quantity.label, quantity.unit, known(measured.*quantity.member)});
  }
  return figures;
}

std::optional<double> ratio_of(const Figure& figure, const Figure& base) {
  if (!figure.value || base.value.value_or(0) == 0) return std::nullopt;
  return *figure.value / *base.value;
}

std::string format_figure(Unit unit, std::optional<double> figure) {
  constexpr double mebibyte = 1 << 20, gibibyte = 1 << 30;
  if (!figure) return "-";
  const double value = *figure;
  if (value == 0) return "none";
  switch (unit) {
    case Unit::count: return format_count(std::llround(value));
    case Unit::bytes:
      return value < gibibyte ? fmt::format("{:.4g} MiB", value / mebibyte)
                              : fmt::format("{:g} GiB", std::round(10 * value / gibibyte) / 10);
    case Unit::bytes_per_second: return format_rate(value);
    case Unit::flops: return with_prefix(value, "FLOP/s");
    case Unit::per_second: return with_prefix(value, "/s");
    case Unit::seconds: return format_time(value);
    case Unit::hertz: return with_prefix(value, "Hz");
    case Unit::watts: return fmt::format("{:g} W", value);
    case Unit::dollars: return "$" + format_count(std::llround(value));
  }
  return "-";
}

std::string format_capability(const Gpu& card) {
  return fmt::format("{:.1f}", card.architecture.compute_capability / 10.0);
}

}  // namespace warpgauge
