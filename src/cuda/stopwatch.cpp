#include "cuda/stopwatch.hpp"

namespace warpgauge::cuda {
namespace {

constexpr unsigned ballast_per_l2 = 3;  // L2 does not evict strictly the oldest line
constexpr unsigned displacing_blocks = 4096, displacing_threads = 256, bytes_per_load = 16;

const Kernels& kernels() {
  alignas(8) static constexpr unsigned char code[] = {
#include "timer_kernels.fatbin.inc"
  };
  static const Kernels loaded(code);
  return loaded;
}

}  // namespace

Stopwatch::Stopwatch(const std::function<void(Stream)>& enqueue, Cache cache)
    : enqueue_(enqueue),
      empty_(kernels().get("warpgauge_empty")),
      gate_(kernels().get("warpgauge_gate")),
      read_clock_(kernels().get("warpgauge_read_clock")),
      displace_l2_(kernels().get("warpgauge_displace_l2", displacing_blocks, displacing_threads)),
      ballast_bytes_(cache == Cache::cold ? ballast_per_l2 * attribute(device_, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)
                                          : 0) {
  if (ballast_bytes_ > 0) ballast_ = device_memory(ballast_bytes_);
  queue(of_nothing_, empty_);
  read_clock_(stream_.get(), &mailbox().clock_hz);
  WARPGAUGE_CALL(cuCtxSynchronize);
}

void Stopwatch::run_once() const {
  enqueue_(stream_.get());
  WARPGAUGE_CALL(cuStreamSynchronize, stream_.get());
}

// The gate may give up once because the host was interrupted. Twice running, the work itself is waiting for it.
Sample Stopwatch::take() {
  for (int failures = 0;; ++failures) {
    if (failures == 2) gated_ = false;
    const Sample sample = attempt();
    if (!gated_ || mailbox().gave_up == 0) return sample;
  }
}

Seconds Stopwatch::Interval::seconds() const {
  float milliseconds = 0;
  WARPGAUGE_CALL(cuEventElapsedTime, &milliseconds, start.get(), end.get());
  return 1e-3 * milliseconds;
}

// An empty kernel goes before each interval, so that both start from the same state.
void Stopwatch::queue(const Interval& interval, const std::function<void(Stream)>& work) const {
  Stream stream = stream_.get();
  if (ballast_) displace_l2_(stream, ballast_.get(), ballast_bytes_ / bytes_per_load);
  empty_(stream);
  WARPGAUGE_CALL(cuEventRecord, interval.start.get(), stream);
  work(stream);
  WARPGAUGE_CALL(cuEventRecord, interval.end.get(), stream);
}

Sample Stopwatch::attempt() const {
  Mailbox& shared = mailbox();
  shared.open = gated_ ? 0 : 1;
  gate_(stream_.get(), &shared.open, &shared.gave_up);
  try {
    queue(of_nothing_, empty_);
    queue(of_work_, enqueue_);
    read_clock_(stream_.get(), &shared.clock_hz);
  } catch (...) {
    shared.open = 1;
    WARPGAUGE_DRIVER(cuStreamSynchronize)(stream_.get());  // the gate must not outlive the mailbox
    throw;
  }
  shared.open = 1;
  WARPGAUGE_CALL(cuStreamSynchronize, stream_.get());
  return {of_work_.seconds() - of_nothing_.seconds() + empty_kernel_seconds, shared.clock_hz};
}

}  // namespace warpgauge::cuda
