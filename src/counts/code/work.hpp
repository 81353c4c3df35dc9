#pragma once

#include "emulator/observer.hpp"
#include "record/counts.hpp"

namespace warpgauge::counts {

// The machine code that stands for one PTX instruction, for one warp.
struct Work {
  float issue = 0;  // all its instructions, those of the pipes included
  float fp32 = 0, fp64 = 0, integer = 0, multiply = 0, special = 0, convert64 = 0, tensor = 0, memory = 0;
  float movable = 0;
  float steps = 0;  // until its result is ready

  Work operator+(const Work& other) const;
  Work operator*(float factor) const;
  Work operator-(const Work& other) const { return *this + other * -1; }

  // Adds the instructions, but not the steps: most of those are off the critical path.
  void add_to(Counts& counts, const emulator::Executions& executions) const;
};

// The floating-point operations of one lane.
struct Flops {
  float fp16 = 0, fp32 = 0, fp64 = 0, tensor = 0;

  void add_to(Counts& counts, const emulator::Executions& executions) const;
};

// One machine instruction of each kind. A step is the four cycles between two dependent additions.
namespace one {
inline constexpr Work other{.issue = 1};
inline constexpr Work fp32{.issue = 1, .fp32 = 1, .steps = 1};
inline constexpr Work fp64{.issue = 1, .fp64 = 1, .steps = 2};
inline constexpr Work integer{.issue = 1, .integer = 1, .steps = 1};
inline constexpr Work multiply{.issue = 1, .multiply = 1, .steps = 1};
inline constexpr Work either{.issue = 1, .integer = 1, .movable = 1, .steps = 1};  // ptxas picks the idler pipe
inline constexpr Work special{.issue = 1, .special = 1, .steps = 4.5};
inline constexpr Work convert64{.issue = 1, .convert64 = 1, .steps = 4.5};
inline constexpr Work memory{.issue = 1, .memory = 1};
}  // namespace one

}  // namespace warpgauge::counts
