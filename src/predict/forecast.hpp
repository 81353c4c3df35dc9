#pragma once

// How a recorded program would do on other cards.

#include "predict/prices.hpp"
#include "record/record.hpp"

namespace warpgauge {

// A time, and the range that should hold the true one.
struct Estimate {
  Seconds seconds = 0, low_seconds = 0, high_seconds = 0;

  static Estimate within(Seconds time, double factor) { return {time, time / factor, time * factor}; }

  void add(const Estimate& other) {
    seconds += other.seconds;
    low_seconds += other.low_seconds;
    high_seconds += other.high_seconds;
  }
};
WARPGAUGE_FIELDS(Estimate, seconds, low_seconds, high_seconds)

// Where a time comes from, the firmest first.
enum class Basis : std::uint8_t {
  measured,  // the record's own card
  anchored,  // a measured time, scaled by the model
  modelled,  // the model alone
  ratios,    // the record's time, scaled by the cards' compute and bandwidth
};
WARPGAUGE_NAMES(Basis, "measured", "anchored", "modelled", "ratios")

// For how much of the time a resource is busy.
struct Share {
  std::string resource;
  double fraction = 0;
};
WARPGAUGE_FIELDS(Share, resource, fraction)

// The launches of one kernel, or of them all.
struct KernelForecast {
  std::string name;
  std::uint64_t launches = 0;
  Estimate time;  // of all the launches
  Basis basis = Basis::measured;
  double speedup = 1;         // over the record's card
  std::string limiter;        // "" if most of the time is in launches that the model does not cover
  std::vector<Share> shares;  // the busiest first
};
WARPGAUGE_FIELDS(KernelForecast, name, launches, time, basis, speedup, limiter, shares)

struct Obstacle {
  enum class Kind : std::uint8_t { memory, launch, double_precision, tensor_cores, watchdog, build };

  Kind kind = Kind::memory;
  std::string kernel;  // "" for the whole program
  std::string text;
};
WARPGAUGE_NAMES(Obstacle::Kind, "memory", "launch", "double_precision", "tensor_cores", "watchdog", "build")
WARPGAUGE_FIELDS(Obstacle, kind, kernel, text)

struct CardForecast {
  std::string id, name;
  std::string times;     // "predicted", or "measured" for the card of a measured record
  bool checked = false;  // the model has been checked on this architecture, and on the record's if that was measured

  KernelForecast all_kernels;
  Estimate program;
  double program_speedup = 1;
  double compute_ratio = 0, bandwidth_ratio = 0;  // by specification, over the record's card

  std::uint64_t memory_bytes = 0;
  bool data_fits = true, launches_legal = true, trips_watchdog = false;
  std::vector<Obstacle> obstacles;
  bool ranked = true;  // it can run the program or, where no card can, the part that ran in the record

  // Runs an hour over the price: of the kernels alone, and of the whole program. Only for a ranked card.
  std::optional<Price> price;
  std::optional<double> work_per_dollar, program_work_per_dollar;

  std::vector<KernelForecast> kernels;  // in the record's order

  bool can_run() const { return data_fits && launches_legal; }
};
WARPGAUGE_FIELDS(CardForecast, id, name, times, checked, all_kernels, program, program_speedup, compute_ratio,
                 bandwidth_ratio, memory_bytes, data_fits, launches_legal, trips_watchdog, obstacles, ranked, price,
                 work_per_dollar, program_work_per_dollar, kernels)

// The record that a forecast starts from.
struct Baseline {
  std::string program, gpu;
  Origin origin = Origin::measured;
  Seconds kernel_seconds = 0, program_seconds = 0;
  std::uint64_t needed_bytes = 0;  // of the card's memory, allocations that failed included
};
WARPGAUGE_FIELDS(Baseline, program, gpu, origin, kernel_seconds, program_seconds, needed_bytes)

struct Forecast {
  Baseline baseline;
  std::vector<std::string> notes;   // what to know before trusting it
  std::vector<CardForecast> cards;  // the ranked ones first, and then by their kernels' time
};
WARPGAUGE_FIELDS(Forecast, baseline, notes, cards)

// Throws if the record holds no launch.
Forecast forecast(const Record& record, const std::vector<Gpu>& cards, const Prices& prices = {});

}  // namespace warpgauge
