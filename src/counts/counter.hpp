#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/units.hpp"
#include "emulator/launch.hpp"
#include "record/counts.hpp"

namespace warpgauge {

namespace counts {
struct Listing;
}

struct CountedLaunch {
  // Of every block that ran. `cancelled` is set by the caller's flag or deadline, never by the budget, so a launch
  // ran whole exactly when `blocks_completed` is the grid's volume.
  emulator::LaunchResult result;

  std::optional<KernelProfile> profile;  // scaled to the whole grid
  std::string why_no_profile;            // completes "no counts: ..."

  // With result.fault among them, unless that is an instruction that the emulator does not cover.
  std::vector<KernelFault> faults;
};

// Runs launches of one kernel and counts what they do. Making one studies the kernel's code, so keep it for later
// launches. It is safe to use from several threads.
class KernelCounter {
 public:
  explicit KernelCounter(const emulator::Kernel& kernel);

  // With no budget every block runs. With one, representative blocks run until that much wall time has passed.
  // `options.blocks` and `options.make_observer` are ignored.
  CountedLaunch launch(const LaunchShape& shape, std::span<const std::byte> arguments, emulator::DeviceMemory& memory,
                       emulator::HostServices& host, const emulator::LaunchOptions& options = {},
                       std::optional<Seconds> budget = std::nullopt) const;

 private:
  std::shared_ptr<const counts::Listing> listing_;
};

}  // namespace warpgauge
