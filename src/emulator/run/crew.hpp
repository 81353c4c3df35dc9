#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "emulator/run/state.hpp"

namespace warpgauge::emulator {

// The threads of one launch and what they share. The launching thread works alone at first, so a short launch starts
// no thread. There is no pool, which a fork or the program's exit could catch unawares.
class Crew {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Crew(const Launch& launch);
  LaunchResult run();

  // Places in the list of blocks to run. They are handed out in order, so a block may wait for any earlier one.
  struct Claim {
    u64 next = 0, end = 0;
  };
  Claim claim();
  u64 block_number(u64 place) const { return launch_.options.blocks ? (*launch_.options.blocks)[place] : place; }

  // Every worker calls this every millisecond or so. Returns whether to go on.
  bool check_in(bool is_first_worker);
  void add_completed(u64 blocks) { completed_ += blocks; }

 private:
  void work(bool is_first_worker);
  void start_helpers(Clock::duration elapsed);
  void wait_for_helpers();
  void collect(Context& context, double cpu_seconds);

  const Launch& launch_;
  const u64 block_count_;
  const Clock::time_point start_ = Clock::now();
  Clock::time_point last_progress_ = start_;
  u64 most_threads_ = 0;  // found out only when a second one would help
  std::atomic<u64> next_place_ = 0, completed_ = 0, claim_size_ = 1;
  std::atomic<bool> stopping_ = false;

  std::mutex mutex_;  // over all that follows
  std::condition_variable helper_finished_;
  std::size_t finished_helpers_ = 0;
  LaunchResult result_;
  std::map<InstructionId, Fault> out_of_bounds_;
  std::exception_ptr failure_;
  std::vector<std::jthread> helpers_;
};

// Runs blocks until none is left or the crew stops.
void run_blocks(Context& context, Crew& crew, bool is_first_worker);

}  // namespace warpgauge::emulator
