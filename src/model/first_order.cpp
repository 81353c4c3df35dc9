#include "model/first_order.hpp"

#include <algorithm>
#include <cmath>

#include "model/machine.hpp"

namespace warpgauge {
namespace {

// On each multiprocessor, well-written code fills the pipes with the first number of warps, and memory with the second.
constexpr double warps_for_arithmetic = 4, warps_for_memory = 16;

// The share of the card that these blocks could be using, if they are all that runs.
double share_in_use(const Machine& machine, double blocks, double warps_per_block) {
  const double reached = blocks / machine.multiprocessors, warps = reached * warps_per_block;
  const double arithmetic = std::min(reached, warps / warps_for_arithmetic);
  const double memory = std::min(blocks * machine.port_read_rate / machine.dram_rate, warps / warps_for_memory);
  return std::min(1.0, std::max(arithmetic, memory));
}

// No shape shortens the launch itself, or a few trips to memory one after another.
Seconds shortened(const TimedLaunch& launch, double remaining_share) {
  constexpr double trips = 6;
  const Machine machine = machine_of(launch.gpu);
  const Seconds fixed = std::min(launch.seconds, machine.launch + trips * machine.dram_wait);
  return fixed + (launch.seconds - fixed) * std::min(remaining_share, 1.0);
}

double blocks_of(const LaunchShape& shape) { return static_cast<double>(shape.grid.volume()); }
double warps_of(const LaunchShape& shape) { return static_cast<double>(shape.warps_per_block()); }

}  // namespace

Seconds TimedLaunch::on_whole_card() const {
  return shortened(*this, share_in_use(machine_of(gpu), blocks_of(shape), warps_of(shape)));
}

Seconds TimedLaunch::in_even_waves() const {
  const Machine machine = machine_of(gpu);
  const double rounds = std::ceil(blocks_of(shape) / machine.multiprocessors);
  const double last_blocks = blocks_of(shape) - (rounds - 1) * machine.multiprocessors;
  return shortened(*this, (rounds - 1 + share_in_use(machine, last_blocks, warps_for_memory)) / rounds);
}

// Fuller warps gain in proportion where instructions are the limit, and nothing where memory is: this takes the middle,
// unless merely starting the blocks explains the time.
Seconds TimedLaunch::in_whole_warps() const {
  constexpr double most_of_it = 0.8;
  const Machine machine = machine_of(gpu);
  const double filled = static_cast<double>(shape.block.volume()) / (warps_of(shape) * warp_size);
  const Seconds dispatch = blocks_of(shape) / machine.multiprocessors * machine.block_dispatch;
  return shortened(*this, dispatch > most_of_it * seconds ? filled : std::sqrt(filled));
}

// The same middle, between latency that more warps would hide and a kernel that needs no more. Half of a
// multiprocessor's warps is taken to be enough.
Seconds TimedLaunch::at_higher_occupancy() const {
  return shortened(*this, std::sqrt(2 * occupancy_of(gpu, shape, resources).fraction));
}

}  // namespace warpgauge
