#pragma once

#include "counts/counter.hpp"
#include "emulator/machine.hpp"

namespace warpgauge::test {

// A launch of a kernel from kernels.cu, on two arrays of zeros.
struct Trial {
  std::string kernel;
  LaunchShape shape{{4}, {256}};
  int n = 0;
  std::size_t floats = 0;  // in each array; 0 for a generous few for each thread
  std::optional<Seconds> budget;

  CountedLaunch run() const;
  KernelProfile profile() const { return run().profile.value(); }
  Counts counts() const { return profile().counts; }
  double warps() const { return static_cast<double>(shape.grid.volume() * shape.warps_per_block()); }
};

// The text of that line of kernels.cu, or "" for any other file.
std::string text_at(const Location& location);

}  // namespace warpgauge::test
