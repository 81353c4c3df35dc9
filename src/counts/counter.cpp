#include "counts/counter.hpp"

#include <fmt/core.h>

#include <deque>
#include <numeric>

#include "counts/block_order.hpp"
#include "counts/faults.hpp"
#include "counts/observers/counting_observer.hpp"
#include "counts/profile.hpp"

namespace warpgauge {
namespace {

using Clock = std::chrono::steady_clock;
using Blocks = std::vector<std::uint64_t>;
using counts::Tally;

// One launch, which may be run as several batches of blocks.
class Run {
 public:
  Run(const counts::Listing& listing, const LaunchShape& shape, std::span<const std::byte> arguments,
      emulator::DeviceMemory& memory, emulator::HostServices& host, const emulator::LaunchOptions& options,
      std::optional<Seconds> budget)
      : sample_(listing, shape),
        arguments_(arguments),
        memory_(memory),
        host_(host),
        options_(options),
        budget_(budget) {}

  void run_whole() { run_batch(std::nullopt, sample_.inner); }

  // Blocks that may wait for earlier ones must run in order, which they do if the first suggests that all will fit.
  // For others that guess is not worth the risk: the first block is often the lightest.
  void run_sample() {
    const std::uint64_t blocks = sample_.shape.grid.volume();
    if (!run_batch(Blocks{0}, sample_.edges) || blocks == 1) return;
    if (sample_.listing.polls_memory && blocks_that_fit() >= blocks - 1) {
      Blocks rest(blocks - 1);
      std::iota(rest.begin(), rest.end(), 1);
      run_batch(std::move(rest), sample_.inner);
      return;
    }
    counts::BlockOrder order(sample_.shape.grid);
    if (order.remaining() > 0 && !run_batch(order.take(blocks_that_fit() < 2 ? 1 : 2), sample_.inner)) return;
    if (!run_batch(Blocks{blocks - 1}, sample_.edges)) return;
    while (order.remaining() > 0) {
      const std::uint64_t pairs = std::min(blocks_that_fit(), sample_.inner.blocks() + 1) / 2;
      if (pairs == 0 || !run_batch(order.take(2 * pairs), sample_.inner)) return;
    }
  }

  CountedLaunch finish() && {
    CountedLaunch launch{std::move(result_)};
    launch.faults = counts::faults_of(sample_.listing, launch.result, races_);
    if (launch.result.fault) {
      launch.why_no_profile = emulator::describe(sample_.listing.kernel, *launch.result.fault);
    } else if (sample_.edges.blocks() + sample_.inner.blocks() > 0) {
      launch.profile = counts::profile_of(sample_, memory_);
    } else if (launch.result.cancelled || !budget_) {
      launch.why_no_profile = "the launch was interrupted";
    } else {
      launch.why_no_profile = fmt::format(
          "emulating {} takes longer than the {} allowed",
          options_.cooperative ? "a cooperative grid, which must run whole," : "one block", format_time(*budget_));
    }
    return launch;
  }

 private:
  Seconds elapsed() const { return std::chrono::duration<Seconds>(Clock::now() - start_).count(); }

  // At the last batch's pace, with a margin: a batch that the budget cuts short is lost.
  std::uint64_t blocks_that_fit() const {
    constexpr double margin = 0.7, plenty = 1e15;
    return static_cast<std::uint64_t>(std::clamp(margin * (*budget_ - elapsed()) / seconds_per_block_, 0.0, plenty));
  }

  emulator::LaunchOptions options_for(std::optional<Blocks> blocks) const {
    emulator::LaunchOptions options = options_;
    options.blocks = std::move(blocks);
    if (!budget_) return options;
    const auto end = start_ + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<Seconds>(*budget_));
    options.deadline = std::min(options.deadline.value_or(end), end);
    options.progress = {};
    return options;
  }

  // Returns whether all the blocks ran. A few blocks are worth tracing in full: they may be all that there is to go by.
  bool run_batch(std::optional<Blocks> blocks, Tally& stratum) {
    constexpr std::uint64_t few_blocks = 8;
    using Kind = counts::CountingObserver::Blocks;
    const bool rest = !blocks || blocks->size() + 1 == sample_.shape.grid.volume();
    const Kind kind = blocks && blocks->size() <= few_blocks ? Kind::small_sample
                      : rest                                 ? Kind::whole_grid
                                                             : Kind::sample;
    std::deque<counts::CountingObserver> observers;
    emulator::LaunchOptions options = options_for(std::move(blocks));
    options.make_observer = [&] { return &observers.emplace_back(sample_.listing, sample_.shape, footprint_, kind); };
    const Seconds before = elapsed();
    const emulator::LaunchResult result =
        emulator::launch(sample_.listing.kernel, sample_.shape, arguments_, memory_, host_, options);
    seconds_per_block_ =
        (elapsed() - before) / static_cast<double>(std::max<std::uint64_t>(result.blocks_completed, 1));
    add_result(result);
    const bool complete = !result.cancelled && !result.fault;
    if (complete) sample_.latest.assign(sample_.listing.sites.size(), {});
    for (counts::CountingObserver& observer : observers) {
      const Tally& tally = observer.tally();
      races_.insert(races_.end(), tally.races.begin(), tally.races.end());
      if (!complete) continue;
      stratum.add(tally);
      for (std::size_t site = 0; site < tally.sites.size(); ++site) sample_.latest[site].add(tally.sites[site].reach);
    }
    return complete;
  }

  void add_result(const emulator::LaunchResult& batch) {
    result_.blocks_completed += batch.blocks_completed;
    result_.warp_instructions += batch.warp_instructions;
    result_.cpu_seconds += batch.cpu_seconds;
    result_.cancelled = batch.cancelled && ((options_.cancel != nullptr && *options_.cancel) ||
                                            (options_.deadline && Clock::now() >= *options_.deadline));
    result_.waited_nanoseconds = std::max(result_.waited_nanoseconds, batch.waited_nanoseconds);
    result_.fault = batch.fault;
    for (const emulator::Fault& fault : batch.out_of_bounds) {
      const auto known = std::ranges::find(result_.out_of_bounds, fault.instruction, &emulator::Fault::instruction);
      if (known == result_.out_of_bounds.end()) {
        result_.out_of_bounds.push_back(fault);
      } else {
        known->count += fault.count;
      }
    }
  }

  counts::Sample sample_;
  std::span<const std::byte> arguments_;
  emulator::DeviceMemory& memory_;
  emulator::HostServices& host_;
  const emulator::LaunchOptions& options_;
  std::optional<Seconds> budget_;

  Clock::time_point start_ = Clock::now();
  Seconds seconds_per_block_ = 0;
  counts::Footprint footprint_;
  emulator::LaunchResult result_;
  std::vector<counts::Race> races_;
};

}  // namespace

KernelCounter::KernelCounter(const emulator::Kernel& kernel) : listing_(std::make_shared<counts::Listing>(kernel)) {}

CountedLaunch KernelCounter::launch(const LaunchShape& shape, std::span<const std::byte> arguments,
                                    emulator::DeviceMemory& memory, emulator::HostServices& host,
                                    const emulator::LaunchOptions& options, std::optional<Seconds> budget) const {
  Run run(*listing_, shape, arguments, memory, host, options, budget);
  if (budget && !options.cooperative) {
    run.run_sample();
  } else {
    run.run_whole();
  }
  return std::move(run).finish();
}

}  // namespace warpgauge
