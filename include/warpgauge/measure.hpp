#pragma once

// Times work on a GPU. Link with -lwarpgauge.

#include <functional>

struct CUstream_st;

namespace warpgauge {

// The same type as cudaStream_t and CUstream.
using Stream = CUstream_st*;

enum class Cache {
  warm,  // L2 holds what the previous run of the work left there
  cold,  // L2 holds none of the work's data
};

struct MeasureOptions {
  Cache cache = Cache::warm;
  double precision = 0.005;       // stop once the 95% interval is within this fraction of the time
  double warm_up_seconds = 0.01;  // the work runs untimed for this long, and at least once
  double max_seconds = 1;         // stop after this much sampling, given three samples, however wide the interval
};

struct Measurement {
  double seconds = 0;   // of one run of the work, on the GPU
  double margin = 0;    // half the width of the 95% interval, in seconds
  double clock_hz = 0;  // the multiprocessors' mean clock over the samples
  int samples = 0;      // those kept
  int throttled = 0;    // those dropped because the clock had fallen
  bool tight = false;   // the precision was reached

  // The work could not be queued ahead, because it waits for the GPU or fills the queue: the host's time is included.
  bool includes_host = false;
};

// Calls `enqueue` many times. Each call must put the same work on the stream that it is given. The GPU is that of the
// thread's current context, or else the first. Throws std::runtime_error if there is none, or if the work faults.
[[gnu::visibility("default")]] Measurement measure(const std::function<void(Stream)>& enqueue,
                                                   const MeasureOptions& options = {});

}  // namespace warpgauge
