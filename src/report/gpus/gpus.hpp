#pragma once

// What `warpgauge gpus` shows.

#include <vector>

#include "gpus/profile.hpp"

namespace warpgauge {

struct GpusReport {
  std::vector<Gpu> cards;
  std::vector<Gpu> local;  // this machine's, when the cards are the whole catalogue
  bool listing = false;    // a line a card. Otherwise every figure, and each card against the first
  std::optional<CpuSpeed> cpu;
  std::vector<std::string> notes;
};

std::string render_terminal(const GpusReport& report, bool colour);
std::string render_html(const GpusReport& report);
std::string render_csv(const GpusReport& report);
std::string render_json(const GpusReport& report);

}  // namespace warpgauge
