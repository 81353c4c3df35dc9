#pragma once

#include <optional>

#include "predict/forecast.hpp"

namespace warpgauge::cli {

// The files that --json, --csv and --html ask for.
struct Outputs {
  std::optional<std::string> json, csv, html;

  // Throws now, before any work, if one could not be written, or would overwrite another or one of the inputs.
  void check(const std::vector<std::string>& inputs) const;

  bool any_to_standard_output() const { return json == "-" || csv == "-" || html == "-"; }
  void write(const Record& record) const;
  void write(const Forecast& forecast) const;
};

}  // namespace warpgauge::cli
