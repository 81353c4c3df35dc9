#pragma once

#include <string>

#include "gpus/gpu.hpp"
#include "standin/device/heap.hpp"
#include "standin/device/kernel_log.hpp"
#include "standin/device/memory.hpp"
#include "standin/device/timeline.hpp"

namespace warpgauge::standin {

inline constexpr int cuda_version = 13000;

// A kernel's error. The host learns of it only once its own clock has reached that time.
struct PendingError {
  cudaError_t error;
  Nanoseconds time;
  events::TextId kernel;
};

// The card that we stand in for, and its context.
struct Device {
  Device();

  const Gpu& gpu;
  const bool sampling;  // --sample
  Memory memory;
  Timeline timeline;
  KernelLog log;
  std::map<cudaLimit, std::size_t> limits;
  std::optional<Heap> heap;
  bool has_context = false;

  std::optional<PendingError> pending;
  cudaError_t error = cudaSuccess;  // sticky
  std::string output;               // of printf in kernels, until the host next waits

  Nanoseconds emulation_wall = 0, emulation_cpu = 0;

  int compute_capability() const { return gpu.architecture.compute_capability; }
  void create_context();
  void reset();
  void resize_heap(std::size_t bytes);
  void flush_output();

  // Refuses the call if a kernel has failed by now.
  void check_health();
};

// It is never destroyed, since the program's own destructors may still call CUDA.
Device& device();

// There is one card, numbered 0.
inline void require_device(int number) { require(number == 0, cudaErrorInvalidDevice); }

// Tells the user that --sample left work out.
void note_results_void();

}  // namespace warpgauge::standin
