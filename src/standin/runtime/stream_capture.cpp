#include <utility>

#include "standin/runtime/graph_handles.hpp"
#include "standin/runtime/twins.hpp"

namespace warpgauge::standin {

CUDA_API cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return call(__func__, [&] { begin_capture(device().timeline.stream(stream), mode, nullptr, {}); });
}

CUDA_API cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* after,
                                                   const EdgeData* /*data*/, std::size_t count,
                                                   cudaStreamCaptureMode mode) {
  return call(__func__, [&] {
    require(graphs().contains(graph));
    begin_capture(device().timeline.stream(stream), mode, graph, node_list(after, count));
  });
}

CUDA_API cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return call(__func__, [&] {
    set_if_wanted(graph, nullptr);
    set_if_wanted(graph, end_capture(device().timeline.stream(stream)));
  });
}

CUDA_API cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                              unsigned long long* id, cudaGraph_t* graph, const cudaGraphNode_t** after,
                                              const EdgeData** data, std::size_t* count) {
  return query(__func__, [&] {
    const Frontier& frontier = device().timeline.stream(stream).frontier;
    at(status) = frontier.capture ? frontier.capture->status : cudaStreamCaptureStatusNone;
    if (!capturing(frontier)) return;
    set_if_wanted(id, frontier.capture->id);
    set_if_wanted(graph, frontier.capture->graph);
    set_if_wanted(after, frontier.nodes.data());
    set_if_wanted(data, nullptr);
    set_if_wanted(count, frontier.nodes.size());
  });
}

CUDA_API cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return cudaStreamGetCaptureInfo(stream, status, nullptr, nullptr, nullptr, nullptr, nullptr);
}

CUDA_API cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t handle, cudaGraphNode_t* after,
                                                         const EdgeData* /*data*/, std::size_t count, unsigned flags) {
  return call(__func__, [&] {
    Stream& stream = device().timeline.stream(handle);
    require(capturing(stream.frontier), cudaErrorIllegalState);
    const auto list = node_list(after, count);
    const Frontier more{stream.frontier.capture, {list.begin(), list.end()}};
    if (flags == cudaStreamSetCaptureDependencies) stream.frontier.nodes.clear();
    join_capture(stream, more);
  });
}

CUDA_API cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return query(__func__, [&] { std::swap(at(mode), thread_capture_mode()); });
}

PER_THREAD_TWIN(cudaStreamBeginCaptureToGraph_ptsz, cudaStreamBeginCaptureToGraph)
PER_THREAD_TWIN(cudaStreamBeginCapture_ptsz, cudaStreamBeginCapture)
PER_THREAD_TWIN(cudaStreamEndCapture_ptsz, cudaStreamEndCapture)
PER_THREAD_TWIN(cudaStreamGetCaptureInfo_ptsz, cudaStreamGetCaptureInfo)
PER_THREAD_TWIN(cudaStreamGetCaptureInfo_v3_ptsz, cudaStreamGetCaptureInfo)
PER_THREAD_TWIN(cudaStreamIsCapturing_ptsz, cudaStreamIsCapturing)
PER_THREAD_TWIN(cudaStreamUpdateCaptureDependencies_ptsz, cudaStreamUpdateCaptureDependencies)
PER_THREAD_TWIN(cudaStreamUpdateCaptureDependencies_v2_ptsz, cudaStreamUpdateCaptureDependencies)
SECOND_NAME(cudaStreamGetCaptureInfo_v3, cudaStreamGetCaptureInfo)
SECOND_NAME(cudaStreamUpdateCaptureDependencies_v2, cudaStreamUpdateCaptureDependencies)

}  // namespace warpgauge::standin
