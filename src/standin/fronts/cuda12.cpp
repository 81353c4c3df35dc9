// libcudart.so.12: the functions that CUDA 13 removed, or whose parameters it changed. It has mostly kept what CUDA 12
// called the second version, and the stand-in has each of those under both names.

#include <driver_types.h>

#define CUDA_API extern "C" [[gnu::visibility("default")]]

using Nodes = cudaGraphNode_t*;
using EdgeData = void*;

extern "C" {
cudaError_t cudaDeviceReset();
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaDeviceGetLimit(size_t*, cudaLimit);
cudaError_t cudaDeviceSetLimit(cudaLimit, size_t);
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache*);
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache);
cudaError_t cudaGetDeviceProperties_v2(void*, int);
cudaError_t cudaMemAdvise_v2(const void*, size_t, cudaMemoryAdvise, cudaMemLocation);
cudaError_t cudaMemPrefetchAsync_v2(const void*, size_t, cudaMemLocation, unsigned, cudaStream_t);
cudaError_t cudaGraphAddDependencies_v2(cudaGraph_t, Nodes, Nodes, EdgeData, size_t);
cudaError_t cudaGraphRemoveDependencies_v2(cudaGraph_t, Nodes, Nodes, EdgeData, size_t);
cudaError_t cudaGraphGetEdges_v2(cudaGraph_t, Nodes, Nodes, EdgeData, size_t*);
cudaError_t cudaGraphNodeGetDependencies_v2(cudaGraphNode_t, Nodes, EdgeData, size_t*);
cudaError_t cudaGraphNodeGetDependentNodes_v2(cudaGraphNode_t, Nodes, EdgeData, size_t*);
cudaError_t cudaGraphAddNode_v2(Nodes, cudaGraph_t, Nodes, EdgeData, size_t, void*);
cudaError_t cudaStreamGetCaptureInfo_v3(cudaStream_t, void*, void*, cudaGraph_t*, Nodes*, EdgeData*, size_t*);
cudaError_t cudaStreamUpdateCaptureDependencies_v2(cudaStream_t, Nodes, EdgeData, size_t, unsigned);
}

namespace {

constexpr int last_release = 12090;

cudaMemLocation location_of(int device) {
  constexpr auto host = static_cast<cudaMemLocationType>(2);
  return {device == cudaCpuDeviceId ? host : cudaMemLocationTypeDevice, device};
}

cudaStream_t per_thread(cudaStream_t stream) { return stream == nullptr ? cudaStreamPerThread : stream; }

}  // namespace

CUDA_API cudaError_t cudaRuntimeGetVersion(int* version) {
  if (version == nullptr) return cudaErrorInvalidValue;
  *version = last_release;
  return cudaSuccess;
}

CUDA_API cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
CUDA_API cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
CUDA_API cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) { return cudaDeviceGetLimit(value, limit); }
CUDA_API cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) { return cudaDeviceSetLimit(limit, value); }
CUDA_API cudaError_t cudaThreadGetCacheConfig(cudaFuncCache* split) { return cudaDeviceGetCacheConfig(split); }
CUDA_API cudaError_t cudaThreadSetCacheConfig(cudaFuncCache split) { return cudaDeviceSetCacheConfig(split); }

CUDA_API cudaError_t cudaGetDeviceProperties(void* properties, int device) {
  return cudaGetDeviceProperties_v2(properties, device);
}

CUDA_API cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise_v2(pointer, bytes, advice, location_of(device));
}

CUDA_API cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device, cudaStream_t stream) {
  return cudaMemPrefetchAsync_v2(pointer, bytes, location_of(device), 0, stream);
}

CUDA_API cudaError_t cudaMemPrefetchAsync_ptsz(const void* pointer, size_t bytes, int device, cudaStream_t stream) {
  return cudaMemPrefetchAsync_v2(pointer, bytes, location_of(device), 0, per_thread(stream));
}

CUDA_API cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, Nodes from, Nodes to, size_t count) {
  return cudaGraphAddDependencies_v2(graph, from, to, nullptr, count);
}

CUDA_API cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, Nodes from, Nodes to, size_t count) {
  return cudaGraphRemoveDependencies_v2(graph, from, to, nullptr, count);
}

CUDA_API cudaError_t cudaGraphGetEdges(cudaGraph_t graph, Nodes from, Nodes to, size_t* count) {
  return cudaGraphGetEdges_v2(graph, from, to, nullptr, count);
}

CUDA_API cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, Nodes found, size_t* count) {
  return cudaGraphNodeGetDependencies_v2(node, found, nullptr, count);
}

CUDA_API cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, Nodes found, size_t* count) {
  return cudaGraphNodeGetDependentNodes_v2(node, found, nullptr, count);
}

CUDA_API cudaError_t cudaGraphAddNode(Nodes node, cudaGraph_t graph, Nodes after, size_t count, void* parameters) {
  return cudaGraphAddNode_v2(node, graph, after, nullptr, count, parameters);
}

CUDA_API cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, void* status, void* id) {
  return cudaStreamGetCaptureInfo_v3(stream, status, id, nullptr, nullptr, nullptr, nullptr);
}

CUDA_API cudaError_t cudaStreamGetCaptureInfo_ptsz(cudaStream_t stream, void* status, void* id) {
  return cudaStreamGetCaptureInfo_v3(per_thread(stream), status, id, nullptr, nullptr, nullptr, nullptr);
}

CUDA_API cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t stream, void* status, void* id, cudaGraph_t* graph,
                                                 Nodes* after, size_t* count) {
  return cudaStreamGetCaptureInfo_v3(stream, status, id, graph, after, nullptr, count);
}

CUDA_API cudaError_t cudaStreamGetCaptureInfo_v2_ptsz(cudaStream_t stream, void* status, void* id, cudaGraph_t* graph,
                                                      Nodes* after, size_t* count) {
  return cudaStreamGetCaptureInfo_v3(per_thread(stream), status, id, graph, after, nullptr, count);
}

CUDA_API cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, Nodes after, size_t count,
                                                         unsigned flags) {
  return cudaStreamUpdateCaptureDependencies_v2(stream, after, nullptr, count, flags);
}

CUDA_API cudaError_t cudaStreamUpdateCaptureDependencies_ptsz(cudaStream_t stream, Nodes after, size_t count,
                                                              unsigned flags) {
  return cudaStreamUpdateCaptureDependencies_v2(per_thread(stream), after, nullptr, count, flags);
}
