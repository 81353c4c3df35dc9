#pragma once

#include <atomic>

#include "probe/probe.hpp"

namespace warpgauge::tracer {

// While one of these lives, the thread's calls into CUDA are ours, and are not traced.
class OwnCalls {
 public:
  OwnCalls() { ++depth; }
  OwnCalls(const OwnCalls&) = delete;
  OwnCalls& operator=(const OwnCalls&) = delete;
  ~OwnCalls() { --depth; }

  static bool under_way() { return depth != 0; }

 private:
  static inline thread_local int depth = 0;
};

// Work of ours while the GPU is idle: shown as warpgauge's time, and hidden from the program's clocks and events.
class HiddenWork {
 public:
  HiddenWork() = default;
  HiddenWork(const HiddenWork&) = delete;
  HiddenWork& operator=(const HiddenWork&) = delete;
  ~HiddenWork() {
    const Nanoseconds end = probe::real_now();
    probe::send(events::Interlude{start_, end, Phase::warpgauge, probe::thread_id()});
    hidden += end - start_;
  }

  static Nanoseconds so_far() { return hidden; }

 private:
  static inline std::atomic<Nanoseconds> hidden = 0;

  probe::Pause pause_;
  OwnCalls own_;
  Nanoseconds start_ = probe::real_now();
};

// State that outlives static destructors, since CUDA calls do.
template <class State>
State& lasting() {
  static auto* state = new State;
  return *state;
}

}  // namespace warpgauge::tracer
