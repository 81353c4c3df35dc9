#pragma once

#include "model/kernel_time.hpp"
#include "model/traffic.hpp"

namespace warpgauge {

// What one block needs.
struct Demand {
  Prediction of_multiprocessor, of_card;  // the time that it keeps each of their resources busy
  Seconds computing = 0, waiting = 0;     // its chain of dependent work, with the card to itself
  double independent_parts = 1;           // how many of its warps drift apart, and so cover each other's waits
  double mixing = 0;                      // 0 if DRAM only reads or only writes, 1 if it does as much of each
};

Demand demand_of(const Machine& machine, const Residency& residency, const KernelResources& resources,
                 const KernelProfile& profile);

}  // namespace warpgauge
