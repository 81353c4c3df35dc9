#pragma once

// What a stream or a graph's node can hold. Each kind is checked when it is made, and has a `perform` that does it and
// returns the time at which the card would end it.

#include <functional>
#include <variant>

#include "model/kernel_time.hpp"
#include "standin/device/device.hpp"

namespace warpgauge::standin {

struct Function;

struct Launch {
  Function* function = nullptr;
  LaunchShape shape;
  std::vector<std::byte> arguments;
  bool cooperative = false;
};
Launch make_launch(const void* host_stub, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                   bool cooperative = false);
Nanoseconds perform(const Launch& launch, const Slot& slot);

// A library's kernel, done by host code.
struct LibraryCall {
  const char* name;
  double flops;
  Precision precision;
  double read_bytes, written_bytes;
  std::function<void()> compute;
};
struct OutOfBounds {  // thrown by `compute`
  std::string evidence;
};
Nanoseconds perform(const LibraryCall& call, const Slot& slot);

struct Copy {
  cudaMemcpy3DParms parameters;
  Direction direction;
  MemoryKind memory;  // of the host's side

  std::uint64_t bytes() const { return parameters.extent.width * parameters.extent.height * parameters.extent.depth; }
};
Copy make_copy(const cudaMemcpy3DParms& parameters);
Copy make_copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind);
Copy make_copy(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, std::size_t width,
               std::size_t height, cudaMemcpyKind kind);
Copy make_copy_to_symbol(const void* symbol, const void* from, std::size_t bytes, std::size_t offset, cudaMemcpyKind);
Copy make_copy_from_symbol(void* to, const void* symbol, std::size_t bytes, std::size_t offset, cudaMemcpyKind kind);
Nanoseconds perform(const Copy& copy, const Slot& slot);

struct Fill {
  cudaMemsetParams plane;
  std::size_t planes = 1, plane_pitch = 0;
};
Fill make_fill(const cudaMemsetParams& plane, std::size_t planes = 1, std::size_t plane_pitch = 0);
Nanoseconds perform(const Fill& fill, const Slot& slot);

struct Nothing {};
struct ChildGraph {
  cudaGraph_t graph;
};
struct RecordEvent {
  cudaEvent_t event;
};
struct WaitForEvent {
  cudaEvent_t event;
};
struct Allocate {
  cudaMemAllocNodeParams parameters;
};
struct Release {
  void* pointer;
};
Allocate make_allocate(std::size_t bytes);

using Work = std::variant<Nothing, Launch, LibraryCall, Copy, Fill, cudaHostNodeParams, ChildGraph, RecordEvent,
                          WaitForEvent, Allocate, Release>;
Nanoseconds perform_any(const Work& work, const Slot& slot);

// Performs the work, or makes it a node if the stream is being captured.
void submit(cudaStream_t handle, Work work);

// The host waits for the stream.
void synchronize(cudaStream_t handle);

// Submits the copy, and holds the host up for as long as CUDA would.
void issue(const Copy& copy, cudaStream_t stream, bool asynchronous);

}  // namespace warpgauge::standin
