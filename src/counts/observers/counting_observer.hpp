#pragma once

#include <memory>

#include "counts/observers/footprint.hpp"
#include "counts/observers/tally.hpp"

namespace warpgauge::counts {

// Tallies what one worker runs.
class CountingObserver final : public emulator::Observer {
 public:
  // It traces the first and last blocks of the grid and one in 32 of the rest, or else all that it sees.
  CountingObserver(const Listing& listing, const LaunchShape& shape, Footprint& footprint, bool traces_all)
      : listing_(listing), shape_(shape), marker_(footprint), traces_all_(traces_all), tally_(listing) {}

  Tally& tally() { return tally_; }

  void on_block_begin(const emulator::BlockInfo& block) override;
  void on_access(const emulator::BlockInfo& block, const emulator::MemoryAccess& access) override;
  void on_barrier(const emulator::BlockInfo& block, std::uint32_t warps) override;
  void on_block_end(const emulator::BlockInfo& block, std::uint64_t warp_instructions) override;
  void on_finish(std::span<const emulator::Executions> executions) override;

 private:
  struct Trace {
    bool active = false;
    BlockLines lines;
    RaceDetector races;
    std::vector<LineRange> first_requests;
    std::array<double, warp_size> chains{};  // each warp's so far, with its waits at barriers
    double chain_sum = 0;                    // over the warps, without them
  };

  Trace* trace_of(const emulator::BlockInfo& block) const {
    return block.slot < traces_.size() && traces_[block.slot] && traces_[block.slot]->active ? traces_[block.slot].get()
                                                                                             : nullptr;
  }

  void count_global(const emulator::MemoryAccess& access, SiteTally& site);
  void count_atomic(const emulator::BlockInfo& block, const emulator::MemoryAccess& access, std::uint32_t site);
  void follow(Trace& trace, const emulator::MemoryAccess& access, std::uint32_t site);

  const Listing& listing_;
  LaunchShape shape_;
  Footprint::Marker marker_;
  bool traces_all_;
  Tally tally_;
  std::vector<std::unique_ptr<Trace>> traces_;  // by slot
};

}  // namespace warpgauge::counts
