#include "emulator/run/crew.hpp"

#include <sched.h>

#include <algorithm>
#include <cfenv>
#include <ctime>

namespace warpgauge::emulator {
namespace {

using namespace std::chrono_literals;

constexpr auto work_worth_a_thread = 200us;
constexpr auto progress_interval = 100ms;
constexpr u64 largest_claim = 64, claims_per_worker = 16;

u32 usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : std::thread::hardware_concurrency();
}

double thread_cpu_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

// The program around us may flush denormals, round differently or trap on overflow.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

void hand_over_executions(const Context& context) {
  std::vector<Executions> executions(context.launch.kernel.instructions.size());
  const auto add = [&](const std::vector<Executions>& by_segment) {
    for (const Segment& segment : context.launch.code.segments) {
      for (Executions& each : std::span(executions).subspan(segment.first_instruction, segment.instruction_count)) {
        each.warps += by_segment[segment.index].warps;
        each.lanes += by_segment[segment.index].lanes;
      }
    }
  };
  add(context.watched);
  context.own_observer->on_watched(executions);
  add(context.unwatched);
  context.own_observer->on_finish(executions);
}

}  // namespace

Crew::Crew(const Launch& launch)
    : launch_(launch),
      block_count_(launch.options.blocks ? launch.options.blocks->size() : launch.shape.grid.volume()) {}

Crew::Claim Crew::claim() {
  const u64 size = claim_size_.load(std::memory_order_relaxed);
  const u64 first = next_place_.fetch_add(size, std::memory_order_relaxed);
  return {std::min(first, block_count_), std::min(first + size, block_count_)};
}

bool Crew::check_in(bool is_first_worker) {
  const LaunchOptions& options = launch_.options;
  const Clock::time_point now = Clock::now();
  if ((options.cancel && *options.cancel) || (options.deadline && now >= *options.deadline)) stopping_ = true;
  if (stopping_ || !is_first_worker) return !stopping_;
  start_helpers(now - start_);
  if (options.progress && now - last_progress_ >= progress_interval) {
    last_progress_ = now;
    options.progress(completed_);
  }
  return true;
}

void Crew::start_helpers(Clock::duration elapsed) {
  const u64 started = next_place_;
  if (elapsed < work_worth_a_thread || started >= block_count_) return;
  if (most_threads_ == 0) most_threads_ = launch_.options.threads != 0 ? launch_.options.threads : usable_cores();
  const u64 left = block_count_ - started;
  const double worth = static_cast<double>(left) / static_cast<double>(started) * (elapsed / work_worth_a_thread);

  const u64 count = std::min({most_threads_ - 1, left, static_cast<u64>(std::min(worth, 1e9))});
  if (count <= helpers_.size()) return;
  // Where blocks wait for their predecessors, a run of them in one worker's hands would hold up all the others.
  if (!launch_.code.polls) claim_size_ = std::clamp<u64>(left / (claims_per_worker * (count + 1)), 1, largest_claim);
  try {
    while (helpers_.size() < count) {
      helpers_.emplace_back([this] {
        work(false);
        const std::scoped_lock lock(mutex_);
        ++finished_helpers_;
        helper_finished_.notify_one();
      });
    }
  } catch (const std::system_error&) {
    most_threads_ = helpers_.size() + 1;  // those that did start share the work
  }
}

void Crew::work(bool is_first_worker) {
  const double cpu_start = thread_cpu_seconds();
  try {
    const DefaultFloatEnvironment environment;
    Context context(launch_);
    if (launch_.options.make_observer) {
      const std::scoped_lock lock(mutex_);
      context.own_observer = launch_.options.make_observer();
    }
    try {
      run_blocks(context, *this, is_first_worker);
    } catch (const Halt& halt) {
      stopping_ = true;
      const std::scoped_lock lock(mutex_);
      if (!result_.fault) result_.fault = halt.fault;
    }
    if (context.own_observer) hand_over_executions(context);
    collect(context, thread_cpu_seconds() - cpu_start);
  } catch (...) {
    stopping_ = true;
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
  }
}

void Crew::collect(Context& context, double cpu_seconds) {
  const std::scoped_lock lock(mutex_);
  result_.cpu_seconds += cpu_seconds;
  result_.waited_nanoseconds = std::max(result_.waited_nanoseconds, context.longest_sleep);
  for (const Segment& segment : launch_.code.segments) {
    const u64 warps = context.watched[segment.index].warps + context.unwatched[segment.index].warps;
    result_.warp_instructions += warps * segment.instruction_count;
  }
  const auto rank = [](const Fault& fault) { return std::tuple(fault.block.z, fault.block.y, fault.block.x); };
  for (const auto& [instruction, fault] : context.out_of_bounds) {
    const auto [entry, is_new] = out_of_bounds_.try_emplace(instruction, fault);
    if (is_new) continue;
    const u64 count = entry->second.count + fault.count;
    if (rank(fault) < rank(entry->second)) entry->second = fault;
    entry->second.count = count;
  }
}

void Crew::wait_for_helpers() {
  std::unique_lock lock(mutex_);
  while (!helper_finished_.wait_for(lock, progress_interval, [&] { return finished_helpers_ == helpers_.size(); })) {
    lock.unlock();
    check_in(true);
    lock.lock();
  }
}

LaunchResult Crew::run() {
  work(true);
  wait_for_helpers();
  if (failure_) std::rethrow_exception(failure_);
  result_.blocks_completed = completed_;
  result_.cancelled = !result_.fault && result_.blocks_completed < block_count_;
  for (const auto& [instruction, fault] : out_of_bounds_) result_.out_of_bounds.push_back(fault);
  return std::move(result_);
}

}  // namespace warpgauge::emulator
