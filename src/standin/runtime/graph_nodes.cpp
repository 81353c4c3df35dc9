// The nodes of graphs. Each kind can be added to a graph, and changed there or in an executable graph.

#include "standin/device/modules.hpp"
#include "standin/runtime/graph_handles.hpp"
#include "standin/runtime/twins.hpp"

namespace warpgauge::standin {
namespace {

using std::size_t;

template <class Parameters>
Launch launch_of(const Parameters& kernel) {
  if (kernel.extra != nullptr) stop_uncovered(current_call().name, " with arguments packed in `extra`");
  return make_launch(kernel.func, kernel.gridDim, kernel.blockDim, kernel.kernelParams, kernel.sharedMemBytes);
}

Allocate allocation_of(size_t bytes, void*& pointer) {
  const Allocate work = make_allocate(bytes);
  pointer = work.parameters.dptr;
  return work;
}

Release release_of(void* pointer) {
  require(at(device().memory.starting_at(pointer)).owner == Owner::graph);
  return {pointer};
}

void change(cudaGraphNode_t handle, Work work) {
  Node& node = nodes()[handle];
  require(type_of(work) == type_of(node.work));
  const auto* before = std::get_if<Launch>(&node.work);
  if (auto* launch = std::get_if<Launch>(&work)) launch->cooperative = before != nullptr && before->cooperative;
  replace_work(node, std::move(work));
}

Node& in_executable(cudaGraphExec_t executable, cudaGraphNode_t node) {
  return nodes()[find_in_clone(graph_of(executable), node)];
}

template <class Kind>
Kind& work_of(cudaGraphNode_t node) {
  return at(std::get_if<Kind>(&nodes()[node].work));
}

#ifdef cudaGraphKernelNodePortDefault  // from CUDA 12.3 on
Work any_work(cudaGraphNodeParams& any) {
  const auto& fill = any.memset;
  switch (any.type) {
    case cudaGraphNodeTypeKernel: return launch_of(any.kernel);
    case cudaGraphNodeTypeMemcpy: return make_copy(any.memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return make_fill({fill.dst, fill.pitch, fill.value, fill.elementSize, fill.width, fill.height});
    case cudaGraphNodeTypeHost: return cudaHostNodeParams{any.host.fn, any.host.userData};
    case cudaGraphNodeTypeGraph: return ChildGraph{any.graph.graph};
    case cudaGraphNodeTypeEmpty: return Nothing{};
    case cudaGraphNodeTypeWaitEvent: return WaitForEvent{any.eventWait.event};
    case cudaGraphNodeTypeEventRecord: return RecordEvent{any.eventRecord.event};
    case cudaGraphNodeTypeMemAlloc: return allocation_of(any.alloc.bytesize, any.alloc.dptr);
    case cudaGraphNodeTypeMemFree: return release_of(any.free.dptr);
    default: stop_uncovered(current_call().name, " for conditional nodes and external semaphores");
  }
}
#endif

}  // namespace

// In these, the last arguments are the parameters from which the expression `work` makes the node's work.
#define ADDS_NODE(name, work, ...)                                                                  \
  CUDA_API cudaError_t name(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, \
                            size_t count __VA_OPT__(, ) __VA_ARGS__) {                              \
    return call(__func__, [&] { at(node) = add_node(graph, node_list(after, count), work); });      \
  }
#define CHANGES_EXECUTABLE(name, work, ...)                                                  \
  CUDA_API cudaError_t name(cudaGraphExec_t executable, cudaGraphNode_t node, __VA_ARGS__) { \
    return call(__func__, [&] { change(find_in_clone(graph_of(executable), node), work); }); \
  }
#define CHANGES_NODE(name, work, ...)                                       \
  CUDA_API cudaError_t cudaGraph##name(cudaGraphNode_t node, __VA_ARGS__) { \
    return call(__func__, [&] { change(node, work); });                     \
  }                                                                         \
  CHANGES_EXECUTABLE(cudaGraphExec##name, work, __VA_ARGS__)
#define NODE_KIND(adder, changer, ...)        \
  ADDS_NODE(cudaGraphAdd##adder, __VA_ARGS__) \
  CHANGES_NODE(changer, __VA_ARGS__)
#define READS_NODE(name, Value, value)                                                \
  CUDA_API cudaError_t name(cudaGraphNode_t node, std::add_pointer_t<Value> answer) { \
    return call(__func__, [&] { at(answer) = value; });                               \
  }

// clang-format off
NODE_KIND(KernelNode, KernelNodeSetParams, launch_of(at(kernel)), const cudaKernelNodeParams* kernel)
NODE_KIND(MemcpyNode, MemcpyNodeSetParams, make_copy(at(copy)), const cudaMemcpy3DParms* copy)
NODE_KIND(MemcpyNode1D, MemcpyNodeSetParams1D, make_copy(to, from, bytes, kind),
          void* to, const void* from, size_t bytes, cudaMemcpyKind kind)
NODE_KIND(MemcpyNodeToSymbol, MemcpyNodeSetParamsToSymbol, make_copy_to_symbol(symbol, from, bytes, offset, kind),
          const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind)
NODE_KIND(MemcpyNodeFromSymbol, MemcpyNodeSetParamsFromSymbol, make_copy_from_symbol(to, symbol, bytes, offset, kind),
          void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind)
NODE_KIND(MemsetNode, MemsetNodeSetParams, make_fill(at(fill)), const cudaMemsetParams* fill)
NODE_KIND(HostNode, HostNodeSetParams, at(host), const cudaHostNodeParams* host)
NODE_KIND(EventRecordNode, EventRecordNodeSetEvent, RecordEvent{event}, cudaEvent_t event)
NODE_KIND(EventWaitNode, EventWaitNodeSetEvent, WaitForEvent{event}, cudaEvent_t event)
ADDS_NODE(cudaGraphAddEmptyNode, Nothing{})
ADDS_NODE(cudaGraphAddChildGraphNode, ChildGraph{child}, cudaGraph_t child)
CHANGES_EXECUTABLE(cudaGraphExecChildGraphNodeSetParams, ChildGraph{child}, cudaGraph_t child)
ADDS_NODE(cudaGraphAddMemAllocNode, allocation_of(at(memory).bytesize, at(memory).dptr), cudaMemAllocNodeParams* memory)
ADDS_NODE(cudaGraphAddMemFreeNode, release_of(pointer), void* pointer)

READS_NODE(cudaGraphNodeGetType, cudaGraphNodeType, type_of(nodes()[node].work))
READS_NODE(cudaGraphMemcpyNodeGetParams, cudaMemcpy3DParms, work_of<Copy>(node).parameters)
READS_NODE(cudaGraphMemsetNodeGetParams, cudaMemsetParams, work_of<Fill>(node).plane)
READS_NODE(cudaGraphHostNodeGetParams, cudaHostNodeParams, work_of<cudaHostNodeParams>(node))
READS_NODE(cudaGraphChildGraphNodeGetGraph, cudaGraph_t, work_of<ChildGraph>(node).graph)
READS_NODE(cudaGraphEventRecordNodeGetEvent, cudaEvent_t, work_of<RecordEvent>(node).event)
READS_NODE(cudaGraphEventWaitNodeGetEvent, cudaEvent_t, work_of<WaitForEvent>(node).event)
READS_NODE(cudaGraphMemAllocNodeGetParams, cudaMemAllocNodeParams, work_of<Allocate>(node).parameters)
// clang-format on

CUDA_API cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer) {
  return call(__func__, [&] { at(static_cast<void**>(pointer)) = work_of<Release>(node).pointer; });
}

#ifdef cudaGraphKernelNodePortDefault
CHANGES_NODE(NodeSetParams, any_work(at(any)), cudaGraphNodeParams* any)

CUDA_API cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                      const EdgeData* /*data*/, size_t count, cudaGraphNodeParams* any) {
  return call(__func__, [&] { at(node) = add_node(graph, node_list(after, count), any_work(at(any))); });
}
SECOND_NAME(cudaGraphAddNode_v2, cudaGraphAddNode)
#endif

CUDA_API cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* kernel) {
  return call(__func__, [&] {
    Launch& launch = work_of<Launch>(node);
    std::vector<void*>& pointers = nodes()[node].argument_pointers;
    pointers.clear();
    for (const Parameter& parameter : launch.function->parameters)
      pointers.push_back(&launch.arguments[parameter.offset]);
    const auto& [grid, block, shared_bytes] = launch.shape;
    at(kernel) = {const_cast<void*>(launch.function->host_stub),
                  {grid.x, grid.y, grid.z},
                  {block.x, block.y, block.z},
                  shared_bytes,
                  pointers.data(),
                  nullptr};
  });
}

CUDA_API cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                                     const cudaLaunchAttributeValue* value) {
  return call(__func__, [&] {
    if (attribute == cudaLaunchAttributeClusterDimension)
      stop_uncovered(current_call().name, " for clusters of blocks");
    if (attribute == cudaLaunchAttributeCooperative) work_of<Launch>(node).cooperative = at(value).cooperative != 0;
    nodes()[node].attributes[attribute] = at(value);
  });
}

CUDA_API cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                                     cudaLaunchAttributeValue* value) {
  return call(__func__, [&] { at(value) = nodes()[node].attributes[attribute]; });
}

CUDA_API cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned enabled) {
  return call(__func__, [&] { in_executable(executable, node).enabled = enabled != 0; });
}

CUDA_API cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned* enabled) {
  return call(__func__, [&] { at(enabled) = in_executable(executable, node).enabled ? 1 : 0; });
}

}  // namespace warpgauge::standin
