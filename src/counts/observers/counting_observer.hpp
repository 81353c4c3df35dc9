#pragma once

#include <memory>

#include "counts/observers/footprint.hpp"
#include "counts/observers/tally.hpp"

namespace warpgauge::counts {

// Tallies what one worker runs.
class CountingObserver final : public emulator::Observer {
 public:
  // In a large grid it watches the accesses of the first block, the last, and a share of the rest, and traces some of
  // those. If the blocks are a sample already, it watches them all, and traces them all if they are few.
  enum class Blocks : std::uint8_t { whole_grid, sample, small_sample };

  CountingObserver(const Listing& listing, const LaunchShape& shape, Footprint& footprint, Blocks blocks);

  Tally& tally() { return tally_; }

  bool watches(const emulator::BlockInfo& block) override { return is_among(watched_share_, block); }
  void on_watched(std::span<const emulator::Executions> executions) override;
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

  struct Memos {
    Memo<Coverage> global;
    Memo<Passes> shared;
  };

  void follow_about(double blocks);
  bool is_among(double share, const emulator::BlockInfo& block) const;

  Trace* trace_of(const emulator::BlockInfo& block) const {
    return block.slot < traces_.size() && traces_[block.slot] && traces_[block.slot]->active ? traces_[block.slot].get()
                                                                                             : nullptr;
  }

  Memos& memos_of(std::uint32_t site) {
    if (!memos_[site]) memos_[site] = std::make_unique<Memos>();
    return *memos_[site];
  }

  void count_shared(const emulator::MemoryAccess& access, std::uint32_t site);
  void add_coverage(emulator::AccessKind kind, std::uint32_t site, const Coverage& coverage, std::uint64_t first_line);
  void count_global(const emulator::MemoryAccess& access, std::uint32_t site);
  void count_atomic(const emulator::BlockInfo& block, const emulator::MemoryAccess& access, std::uint32_t site);
  void follow(Trace& trace, const emulator::MemoryAccess& access, std::uint32_t site);

  const Listing& listing_;
  LaunchShape shape_;
  Footprint::Marker marker_;
  Blocks blocks_;
  double watched_share_ = 1, traced_share_ = 1;
  Tally tally_;
  std::vector<std::unique_ptr<Memos>> memos_;   // by site
  std::vector<std::unique_ptr<Trace>> traces_;  // by slot
};

}  // namespace warpgauge::counts
