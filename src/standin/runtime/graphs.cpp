// Graphs as a whole: their shape, their capture, and their execution.

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "standin/device/modules.hpp"
#include "standin/runtime/graph_handles.hpp"
#include "standin/runtime/twins.hpp"

namespace warpgauge::standin {
namespace {

using NodeList = std::vector<cudaGraphNode_t>;
constexpr std::size_t edge_data_bytes = 8;

// With no array to fill, the program is asking for the count. All edges are plain ones, whose data is zero.
void hand_out(const NodeList& found, cudaGraphNode_t* array, std::size_t* count, EdgeData* data = nullptr) {
  if (array != nullptr) {
    for (std::size_t index = 0; index < at(count); ++index)
      array[index] = index < found.size() ? found[index] : nullptr;
  }
  if (data != nullptr) std::memset(data, 0, at(count) * edge_data_bytes);
  at(count) = array == nullptr ? found.size() : std::min(*count, found.size());
}

template <class Test>
NodeList nodes_where(cudaGraph_t graph, Test test) {
  NodeList found = graphs()[graph].nodes;
  std::erase_if(found, [&](cudaGraphNode_t node) { return !test(nodes()[node].dependencies); });
  return found;
}

void change_edges(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to, std::size_t count,
                  bool add) {
  require(count == 0 || (from != nullptr && to != nullptr));
  for (std::size_t edge = 0; edge < count; ++edge) {
    require(nodes()[from[edge]].graph == graph && nodes()[to[edge]].graph == graph && from[edge] != to[edge]);
    NodeList& dependencies = nodes()[to[edge]].dependencies;
    const bool present = std::ranges::count(dependencies, from[edge]) > 0;
    require(present != add);
    add ? dependencies.push_back(from[edge]) : static_cast<void>(std::erase(dependencies, from[edge]));
  }
}

cudaError_t instantiate(const char* name, cudaGraphExec_t* executable, cudaGraph_t graph, std::uint64_t flags) {
  return call(name, [&] {
    require(executable != nullptr);
    execution_order(graphs()[graph]);
    cudaGraph_t clone = clone_graph(graph);
    graphs()[clone].flags = flags;
    *executable = reinterpret_cast<cudaGraphExec_t>(clone);
  });
}

// Nodes are paired in the order of their making.
cudaGraphExecUpdateResultInfo compare(const Graph& executable, const Graph& next) {
  if (executable.nodes.size() != next.nodes.size()) return {cudaGraphExecUpdateErrorTopologyChanged};
  std::map<cudaGraphNode_t, cudaGraphNode_t> twins;
  for (std::size_t index = 0; index < next.nodes.size(); ++index) twins[next.nodes[index]] = executable.nodes[index];
  for (const auto& [handle, twin] : twins) {
    const Node &node = nodes()[handle], &old = nodes()[twin];
    if (type_of(node.work) != type_of(old.work)) return {cudaGraphExecUpdateErrorNodeTypeChanged, handle};
    const auto paired = [&](cudaGraphNode_t first, cudaGraphNode_t second) { return twins[first] == second; };
    if (!std::ranges::equal(node.dependencies, old.dependencies, paired)) {
      return {cudaGraphExecUpdateErrorTopologyChanged, handle};
    }
  }
  return {cudaGraphExecUpdateSuccess};
}

std::string in_dot_language(const Graph& graph) {
  constexpr std::array labels = {"kernel", "copy",   "fill", "host", "graph",    "empty",
                                 "wait",   "record", "",     "",     "allocate", "free"};
  std::string text = "digraph {\n";
  for (cudaGraphNode_t handle : graph.nodes) {
    const Node& node = nodes()[handle];
    const auto* launch = std::get_if<Launch>(&node.work);
    text += fmt::format("  {} [label=\"{}\"];\n", address_of(handle),
                        launch != nullptr ? launch->function->mangled_name : labels.at(type_of(node.work)));
    for (cudaGraphNode_t before : node.dependencies)
      text += fmt::format("  {} -> {};\n", address_of(before), address_of(handle));
  }
  return text + "}\n";
}

}  // namespace

CUDA_API cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned /*flags*/) {
  return call(__func__, [&] { at(graph) = graphs().add({}); });
}

CUDA_API cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return call(__func__, [&] { at(clone) = clone_graph(graph); });
}

CUDA_API cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return call(__func__, [&] { destroy_graph(graph); });
}

CUDA_API cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return call(__func__, [&] { destroy_graph(graph_of(executable)); });
}

CUDA_API cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return call(__func__, [&] { destroy_node(node); });
}

CUDA_API cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* twin, cudaGraphNode_t node, cudaGraph_t clone) {
  return call(__func__, [&] { at(twin) = find_in_clone(clone, node); });
}

CUDA_API cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* array, std::size_t* count) {
  return call(__func__, [&] { hand_out(graphs()[graph].nodes, array, count); });
}

CUDA_API cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* array, std::size_t* count) {
  return call(__func__, [&] { hand_out(nodes_where(graph, std::ranges::empty), array, count); });
}

CUDA_API cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* array, EdgeData* data,
                                                  std::size_t* count) {
  return call(__func__, [&] { hand_out(nodes()[node].dependencies, array, count, data); });
}

CUDA_API cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* array, EdgeData* data,
                                                    std::size_t* count) {
  return call(__func__, [&] {
    const auto depends = [&](const NodeList& dependencies) { return std::ranges::count(dependencies, node) > 0; };
    hand_out(nodes_where(nodes()[node].graph, depends), array, count, data);
  });
}

CUDA_API cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, EdgeData* data,
                                       std::size_t* count) {
  return call(__func__, [&] {
    NodeList sources, targets;
    for (cudaGraphNode_t node : graphs()[graph].nodes) {
      const NodeList& dependencies = nodes()[node].dependencies;
      sources.insert(sources.end(), dependencies.begin(), dependencies.end());
      targets.resize(sources.size(), node);
    }
    std::size_t room = at(count);
    hand_out(sources, from, &room);
    hand_out(targets, to, count, data);
  });
}

CUDA_API cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                              const EdgeData* /*data*/, std::size_t count) {
  return call(__func__, [&] { change_edges(graph, from, to, count, true); });
}

CUDA_API cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                 const cudaGraphNode_t* to, const EdgeData* /*data*/,
                                                 std::size_t count) {
  return call(__func__, [&] { change_edges(graph, from, to, count, false); });
}

CUDA_API cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned /*flags*/) {
  return call(__func__, [&] {
    const std::string text = in_dot_language(graphs()[graph]);
    std::FILE* file = std::fopen(&at(path), "w");
    require(file != nullptr, cudaErrorOperatingSystem);
    const bool written = std::fputs(text.c_str(), file) >= 0;
    require(std::fclose(file) == 0 && written, cudaErrorOperatingSystem);
  });
}

CUDA_API cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  return instantiate(__func__, executable, graph, flags);
}

CUDA_API cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                                    cudaGraphInstantiateParams* parameters) {
  if (parameters == nullptr) return instantiate(__func__, nullptr, graph, 0);
  const cudaError_t error = instantiate(__func__, executable, graph, parameters->flags);
  parameters->errNode_out = nullptr;
  parameters->result_out = error == cudaSuccess ? cudaGraphInstantiateSuccess : cudaGraphInstantiateError;
  return error;
}

CUDA_API cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  return call(__func__, [&] { at(flags) = graphs()[graph_of(executable)].flags; });
}

CUDA_API cudaError_t cudaGraphExecUpdate(cudaGraphExec_t handle, cudaGraph_t graph,
                                         cudaGraphExecUpdateResultInfo* outcome) {
  return call(__func__, [&] {
    const Graph &executable = graphs()[graph_of(handle)], &next = graphs()[graph];
    at(outcome) = compare(executable, next);
    require(outcome->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
    for (std::size_t index = 0; index < next.nodes.size(); ++index) {
      replace_work(nodes()[executable.nodes[index]], nodes()[next.nodes[index]].work);
    }
  });
}

CUDA_API cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t /*stream*/) {
  return call(__func__, [&] { require(graphs().contains(graph_of(executable))); });
}

CUDA_API cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return call(__func__, CallKind::launch, [&] { submit(stream, ChildGraph{graph_of(executable)}); });
}

PER_THREAD_TWIN(cudaGraphInstantiateWithParams_ptsz, cudaGraphInstantiateWithParams)
PER_THREAD_TWIN(cudaGraphLaunch_ptsz, cudaGraphLaunch)
PER_THREAD_TWIN(cudaGraphUpload_ptsz, cudaGraphUpload)
SECOND_NAME(cudaGraphAddDependencies_v2, cudaGraphAddDependencies)
SECOND_NAME(cudaGraphGetEdges_v2, cudaGraphGetEdges)
SECOND_NAME(cudaGraphInstantiateWithFlags, cudaGraphInstantiate)
SECOND_NAME(cudaGraphNodeGetDependencies_v2, cudaGraphNodeGetDependencies)
SECOND_NAME(cudaGraphNodeGetDependentNodes_v2, cudaGraphNodeGetDependentNodes)
SECOND_NAME(cudaGraphRemoveDependencies_v2, cudaGraphRemoveDependencies)

}  // namespace warpgauge::standin
