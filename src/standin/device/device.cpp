#include "standin/device/device.hpp"

#include <cstdio>
#include <cstdlib>

#include "events/settings.hpp"
#include "gpus/catalogue.hpp"
#include "model/host_costs.hpp"

namespace warpgauge::standin {
namespace {

constexpr std::size_t default_heap_bytes = 8 << 20;

const Gpu& chosen_gpu() {
  const char* id = std::getenv(events::emulate_variable);
  return *new Gpu(find_gpu(id != nullptr ? id : default_gpu));
}

}  // namespace

Device::Device()
    : gpu(chosen_gpu()), sampling(std::getenv(events::sample_variable) != nullptr), memory(gpu.memory_bytes) {}

void Device::create_context() {
  if (has_context) return;
  has_context = true;
  limits = {{cudaLimitStackSize, 1024},
            {cudaLimitPrintfFifoSize, 1 << 20},
            {cudaLimitMallocHeapSize, default_heap_bytes},
            {cudaLimitDevRuntimeSyncDepth, 2},
            {cudaLimitDevRuntimePendingLaunchCount, 2048},
            {cudaLimitMaxL2FetchGranularity, 64},
            {cudaLimitPersistingL2CacheSize, 0}};
  const Nanoseconds start = probe::now();
  spend(host_costs.context_creation);
  probe::send(events::Interlude{start, probe::now(), Phase::startup, probe::thread_id()});
}

void Device::reset() {
  pending.reset();
  error = cudaSuccess;
  wait_until(timeline.all_done);
  resize_heap(0);
  memory.release_all_but_modules();
  timeline.streams.clear();
  timeline.events.clear();
  has_context = false;
}

void Device::resize_heap(std::size_t bytes) {
  if (heap) memory.release(*memory.holding(heap->region().address));
  heap.reset();
  if (bytes != 0) heap.emplace(memory.allocate(MemoryKind::device, bytes, Owner::module));
}

void Device::flush_output() {
  if (output.empty()) return;
  std::fwrite(output.data(), 1, output.size(), stdout);
  std::fflush(stdout);
  output.clear();
}

void Device::check_health() {
  if (pending && probe::now() >= pending->time) {
    error = pending->error;
    current_call().failure.kernel = pending->kernel;
  }
  require(error == cudaSuccess, error);
}

Device& device() {
  static Device& only = *new Device;
  return only;
}

void note_results_void() {
  note("--sample skipped part of the work, so the program's own results are void.", events::Note::Effect::results_void);
}

}  // namespace warpgauge::standin
