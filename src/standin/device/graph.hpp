#pragma once

// Graphs of work, and their capture from streams. An executable graph is a private clone.

#include <span>

#include "standin/device/work.hpp"

namespace warpgauge::standin {

struct Node {
  cudaGraph_t graph = nullptr;
  Work work;
  std::vector<cudaGraphNode_t> dependencies;
  cudaGraphNode_t original = nullptr;  // in a clone
  bool enabled = true;
  Attributes attributes;
  std::vector<void*> argument_pointers;  // what cudaGraphKernelNodeGetParams hands out
};

struct Graph {
  std::vector<cudaGraphNode_t> nodes;  // in the order of their making
  std::uint64_t flags = 0;             // of an executable one
};

Handles<cudaGraph_t, Graph>& graphs();
Handles<cudaGraphNode_t, Node>& nodes();

// A node owns its child graph.
cudaGraphNode_t add_node(cudaGraph_t graph, std::span<const cudaGraphNode_t> dependencies, Work work);
void replace_work(Node& node, Work work);
void destroy_node(cudaGraphNode_t handle);
cudaGraph_t clone_graph(cudaGraph_t original);
void destroy_graph(cudaGraph_t handle);
cudaGraphNode_t find_in_clone(cudaGraph_t clone, cudaGraphNode_t original);
cudaGraphNodeType type_of(const Work& work);

// Each node comes after those it depends on. Refuses a cycle.
std::vector<cudaGraphNode_t> execution_order(const Graph& graph);
Nanoseconds perform(const Graph& graph, const Slot& slot);

struct Capture {
  cudaGraph_t graph = nullptr;
  std::uint64_t id = 0;
  const Stream* origin = nullptr;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::uint32_t thread = 0;
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusActive;
};

inline bool capturing(const Frontier& frontier) {
  return frontier.capture && frontier.capture->status != cudaStreamCaptureStatusNone;
}

void begin_capture(Stream& stream, cudaStreamCaptureMode mode, cudaGraph_t graph,
                   std::span<const cudaGraphNode_t> after);
void capture(Stream& stream, Work work);
void join_capture(Stream& stream, const Frontier& event);
cudaGraph_t end_capture(Stream& stream);
cudaStreamCaptureMode& thread_capture_mode();

// What CUDA forbids during a capture. Each of these spoils the capture too.
void refuse_if_capturing(const Frontier& frontier, cudaError_t error);
void refuse_implicit_wait_for_capture();
void refuse_unsafe_call_during_capture();

}  // namespace warpgauge::standin
