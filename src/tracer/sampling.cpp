// A shape's time is unknown until it has run, and many kernels run only once, so a new shape is sampled at its first
// launch, within limits. Shapes that turn out to hold a good share of the time are sampled at launches 2, 16, 256 and
// so on, and at any power of two if they were passed over before.

#include "tracer/sampling.hpp"

#include <bit>
#include <map>
#include <mutex>
#include <utility>

#include "events/allowance.hpp"
#include "tracer/own_work.hpp"
#include "tracer/sampler_client.hpp"
#include "tracer/window.hpp"

namespace warpgauge::tracer {
namespace {

constexpr std::size_t max_shapes = 20'000;
constexpr int first_shapes_of_a_kernel = 3;
constexpr double dominant_share = 0.05;

struct ShapeHistory {
  std::uint64_t launches = 0;
  Nanoseconds time = 0;
  bool sampled = false;
};

struct KernelHistory {
  std::map<LaunchShape, ShapeHistory> shapes;
  int sampled_shapes = 0;
  double most_sampled_threads = 0;
  bool refused = false;
};

struct History {
  std::mutex mutex;
  std::map<events::TextId, KernelHistory> kernels;
  std::size_t shapes = 0;
  Nanoseconds time = 0;
  events::Allowance exploring{.head_start = 1'500'000'000, .run_time_per_spent = 50};
  events::Allowance following_up{.head_start = 1'500'000'000, .run_time_per_spent = 50};
};

bool sampling_is_on() {
  static const bool on = std::getenv(events::counts_variable) != nullptr;
  return on;
}

// A mangled name holds each identifier as it was written. Any richer pattern is left to the parent.
bool may_be_wanted(std::string_view name) {
  const char* given = std::getenv(events::kernel_variable);
  const std::string_view pattern = given != nullptr ? given : "";
  return pattern.find_first_of("*?<:, ") != std::string_view::npos || name.find(pattern) != std::string_view::npos;
}

double threads_of(const LaunchShape& shape) {
  return static_cast<double>(shape.grid.volume()) * static_cast<double>(shape.block.volume());
}

// The allowance that pays for sampling this launch, if it is worth one.
events::Allowance* allowance_for(History& history, const KernelHistory& kernel, const ShapeHistory& shape,
                                 double threads) {
  if (shape.launches == 1) {
    const bool novel = kernel.sampled_shapes < first_shapes_of_a_kernel || threads >= 2 * kernel.most_sampled_threads;
    return novel ? &history.exploring : nullptr;
  }
  const bool due = !shape.sampled || shape.launches == 2 || std::countr_zero(shape.launches) % 4 == 0;
  const bool dominant =
      shape.time == 0 || static_cast<double>(shape.time) >= dominant_share * static_cast<double>(history.time);
  return due && dominant ? &history.following_up : nullptr;
}

}  // namespace

void consider_sampling(const Launch& launch, const char* name, events::Call& call) {
  if (!sampling_is_on() || (window().from != 0 && probe::real_now() < window().from)) return;
  auto& history = lasting<History>();
  std::unique_lock lock(history.mutex);
  KernelHistory& kernel = history.kernels[call.kernel];
  if (kernel.refused || (history.shapes >= max_shapes && !kernel.shapes.contains(launch.shape))) return;
  ShapeHistory& shape = kernel.shapes[launch.shape];
  if (shape.launches++ == 0) ++history.shapes;
  if (!std::has_single_bit(shape.launches)) return;

  const Nanoseconds start = probe::real_now();
  events::Allowance* allowance = allowance_for(history, kernel, shape, threads_of(launch.shape));
  if (allowance == nullptr || !allowance->allows(start) || !may_be_wanted(name)) return;
  const std::uint64_t number = shape.launches;
  lock.unlock();
  const SampleOutcome outcome = sample(launch, name, number, call);
  const Nanoseconds end = probe::real_now();
  allowance->spend(start, end);
  call.start = end;  // the pause is no part of the launch
  lock.lock();

  kernel.refused = outcome == SampleOutcome::refused;
  if (outcome != SampleOutcome::sampled || std::exchange(shape.sampled, true)) return;
  ++kernel.sampled_shapes;
  kernel.most_sampled_threads = std::max(kernel.most_sampled_threads, threads_of(launch.shape));
}

void note_kernel_time(const events::Kernel& kernel) {
  if (!sampling_is_on()) return;
  auto& history = lasting<History>();
  const std::lock_guard guard(history.mutex);
  auto& shapes = history.kernels[kernel.name].shapes;
  const Nanoseconds time = kernel.run.end - kernel.run.start;
  history.time += time;
  if (const auto shape = shapes.find(kernel.shape); shape != shapes.end()) shape->second.time += time;
}

}  // namespace warpgauge::tracer
