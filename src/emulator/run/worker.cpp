// A worker runs one block at a time. When a block stalls, it is waiting for another: an earlier one, which some worker
// is running, or a later one, as in a grid sync. Then the worker takes on more blocks and runs them in turn.

#include <utility>

#include "emulator/run/block.hpp"
#include "emulator/run/crew.hpp"

namespace warpgauge::emulator {
namespace {

using namespace std::chrono_literals;

constexpr u64 instructions_between_check_ins = 20'000;
constexpr u64 cost_of_a_round = 20;  // in instructions, so that empty blocks check in too
constexpr auto wait_for_earlier_blocks = 20ms;
constexpr u64 warps_per_multiprocessor = 64;

class Worker {
 public:
  Worker(Context& context, Crew& crew, bool is_first) : context_(context), crew_(crew), is_first_(is_first) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { hand_in(); }

  void run() {
    if (!crew_.check_in(false)) return;
    while (!stopping_ && (!resident_.empty() || admit())) {
      bool all_stalled = true;
      for (std::size_t i = 0; i < resident_.size() && !stopping_;) {
        const BlockStatus status = advance(*resident_[i]);
        all_stalled &= status == BlockStatus::stalled;
        if (status == BlockStatus::finished) {
          retire(i);
        } else if (status == BlockStatus::stalled) {
          if (++i == resident_.size() && should_admit_more()) admit();
        } else if (++rounds_in_a_row_ % rounds_before_switching == 0) {
          ++i;
        }
      }
      if (all_stalled) std::this_thread::yield();
    }
  }

 private:
  static constexpr u32 rounds_before_switching = 1024;

  void hand_in() {
    context_.pending_sums.settle();
    crew_.add_completed(std::exchange(completed_, 0));
  }

  BlockStatus advance(Block& block) {
    const u64 before = block.instructions;
    const BlockStatus status = advance_block(context_, block);
    unreported_ += block.instructions - before + cost_of_a_round;
    if (unreported_ >= instructions_between_check_ins) {
      unreported_ = 0;
      hand_in();
      stopping_ = !crew_.check_in(is_first_);
    }
    return status;
  }

  bool should_admit_more() {
    const Launch& launch = context_.launch;
    if (launch.options.cooperative) return true;
    // Without a cooperative launch, a program can count on no more blocks at once than the card holds.
    if (resident_.size() * launch.shape.warps_per_block() >=
        launch.options.multiprocessors * warps_per_multiprocessor) {
      return false;
    }
    const Crew::Clock::time_point now = Crew::Clock::now();
    if (!stalled_since_) stalled_since_ = now;
    return now - *stalled_since_ >= wait_for_earlier_blocks;
  }

  bool admit() {
    if (claim_.next == claim_.end) claim_ = crew_.claim();
    if (claim_.next == claim_.end) return false;
    if (idle_.empty()) {
      idle_.push_back(std::make_unique<Block>(context_.launch));
      idle_.back()->info.slot = resident_.size();
      prepare_block(context_, *idle_.back());
    }
    resident_.push_back(std::move(idle_.back()));
    idle_.pop_back();
    start_block(context_, *resident_.back(), crew_.block_number(claim_.next++));
    return true;
  }

  void retire(std::size_t index) {
    idle_.push_back(std::move(resident_[index]));
    resident_.erase(resident_.begin() + static_cast<std::ptrdiff_t>(index));
    stalled_since_.reset();
    ++completed_;
  }

  Context& context_;
  Crew& crew_;
  bool is_first_, stopping_ = false;
  Crew::Claim claim_;
  std::vector<std::unique_ptr<Block>> resident_, idle_;
  u64 completed_ = 0, unreported_ = 0;
  u32 rounds_in_a_row_ = 0;
  std::optional<Crew::Clock::time_point> stalled_since_;
};

}  // namespace

void run_blocks(Context& context, Crew& crew, bool is_first_worker) { Worker(context, crew, is_first_worker).run(); }

}  // namespace warpgauge::emulator
