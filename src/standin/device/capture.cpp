#include <algorithm>
#include <set>
#include <utility>

#include "standin/device/graph.hpp"

namespace warpgauge::standin {
namespace {

std::uint64_t captures_begun = 0, captures_ended = 0;

// Whether every stream that joined the capture leads back into the one that began it.
bool all_joined(const Frontier& last) {
  std::set<cudaGraphNode_t> reached;
  for (std::vector<cudaGraphNode_t> open = last.nodes; !open.empty();) {
    cudaGraphNode_t node = open.back();
    open.pop_back();
    const auto& before = nodes()[node].dependencies;
    if (reached.insert(node).second) open.insert(open.end(), before.begin(), before.end());
  }
  for (const auto& [handle, stream] : device().timeline.streams) {
    if (stream.frontier.capture != last.capture) continue;
    for (cudaGraphNode_t node : stream.frontier.nodes) {
      if (!reached.contains(node)) return false;
    }
  }
  return true;
}

}  // namespace

void begin_capture(Stream& stream, cudaStreamCaptureMode mode, cudaGraph_t graph,
                   std::span<const cudaGraphNode_t> after) {
  require(&stream != &device().timeline.legacy, cudaErrorStreamCaptureUnsupported);
  require(!capturing(stream.frontier), cudaErrorIllegalState);
  if (graph == nullptr) graph = graphs().add({});
  const Capture capture{graph, ++captures_begun, &stream, mode, probe::thread_id()};
  stream.frontier = {std::make_shared<Capture>(capture), {after.begin(), after.end()}};
}

void capture(Stream& stream, Work work) {
  Frontier& frontier = stream.frontier;
  require(frontier.capture->status == cudaStreamCaptureStatusActive, cudaErrorStreamCaptureInvalidated);
  frontier.nodes = {add_node(frontier.capture->graph, frontier.nodes, std::move(work))};
  current_call().event.kind = CallKind::other;
}

void join_capture(Stream& stream, const Frontier& event) {
  Frontier& own = stream.frontier;
  if (&stream == &device().timeline.legacy) refuse_if_capturing(event, cudaErrorStreamCaptureImplicit);
  if (!capturing(own)) own = {event.capture};
  if (own.capture != event.capture) refuse_if_capturing(own, cudaErrorStreamCaptureMerge);
  for (cudaGraphNode_t node : event.nodes) {
    if (std::ranges::count(own.nodes, node) == 0) own.nodes.push_back(node);
  }
}

cudaGraph_t end_capture(Stream& stream) {
  require(capturing(stream.frontier), cudaErrorIllegalState);
  Capture& capture = *stream.frontier.capture;
  require(capture.origin == &stream, cudaErrorStreamCaptureUnmatched);
  const bool valid = std::exchange(capture.status, cudaStreamCaptureStatusNone) == cudaStreamCaptureStatusActive;
  ++captures_ended;
  require(valid, cudaErrorStreamCaptureInvalidated);
  require(all_joined(stream.frontier), cudaErrorStreamCaptureUnjoined);
  return capture.graph;
}

cudaStreamCaptureMode& thread_capture_mode() {
  thread_local cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  return mode;
}

void refuse_if_capturing(const Frontier& frontier, cudaError_t error) {
  if (!capturing(frontier)) return;
  frontier.capture->status = cudaStreamCaptureStatusInvalidated;
  throw Refusal{error};
}

void refuse_implicit_wait_for_capture() {
  if (captures_begun == captures_ended) return;
  for (const auto& [handle, stream] : device().timeline.streams) {
    if (stream.blocking()) refuse_if_capturing(stream.frontier, cudaErrorStreamCaptureImplicit);
  }
}

void refuse_unsafe_call_during_capture() {
  if (captures_begun == captures_ended || thread_capture_mode() == cudaStreamCaptureModeRelaxed) return;
  for (const auto& [handle, stream] : device().timeline.streams) {
    const Capture* capture = stream.frontier.capture.get();
    if (capture == nullptr || capture->mode == cudaStreamCaptureModeRelaxed) continue;
    const bool global = capture->mode == cudaStreamCaptureModeGlobal && thread_capture_mode() == capture->mode;
    if (global || capture->thread == probe::thread_id()) {
      refuse_if_capturing(stream.frontier, cudaErrorStreamCaptureUnsupported);
    }
  }
}

}  // namespace warpgauge::standin
