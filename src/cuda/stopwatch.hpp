#pragma once

#include "cuda/resources.hpp"
#include "cuda/samples.hpp"

namespace warpgauge::cuda {

// Takes single samples of some work, in the current context.
//
// Two events around a kernel also time its launch, which takes several times as long as a short kernel. So a sample
// first holds the stream with a gate, until the host has queued everything. It then times an empty kernel exactly as it
// times the work, and takes the difference.
class Stopwatch {
 public:
  Stopwatch(const std::function<void(Stream)>& enqueue, Cache cache);

  // Runs the work untimed. This must come first: loading a kernel behind the gate would wait for the gate.
  void run_once() const;

  Sample take();

  bool gated() const { return gated_; }

 private:
  // In pinned memory, for the host and the timer's kernels.
  struct Mailbox {
    volatile int open, gave_up;
    volatile double clock_hz;
  };

  struct Interval {
    Owned<CUevent_st> start = make_event(), end = make_event();

    Seconds seconds() const;
  };

  Mailbox& mailbox() const { return *static_cast<Mailbox*>(pinned_.get()); }
  void queue(const Interval& interval, const std::function<void(Stream)>& work) const;
  Sample attempt() const;

  const std::function<void(Stream)>& enqueue_;
  CUdevice device_ = current_device();
  Kernel empty_, gate_, read_clock_, displace_l2_;
  unsigned ballast_bytes_;  // 0 for a warm cache
  Owned<void> ballast_{nullptr, nullptr}, pinned_ = pinned_memory(sizeof(Mailbox));
  Owned<CUstream_st> stream_ = make_stream();
  Interval of_nothing_, of_work_;
  bool gated_ = true;
};

}  // namespace warpgauge::cuda
