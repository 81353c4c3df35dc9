#include "standin/device/graph.hpp"

#include <algorithm>
#include <array>

namespace warpgauge::standin {

Handles<cudaGraph_t, Graph>& graphs() {
  static auto& all = *new Handles<cudaGraph_t, Graph>;
  return all;
}

Handles<cudaGraphNode_t, Node>& nodes() {
  static auto& all = *new Handles<cudaGraphNode_t, Node>;
  return all;
}

cudaGraphNode_t add_node(cudaGraph_t graph, std::span<const cudaGraphNode_t> dependencies, Work work) {
  Graph& owner = graphs()[graph];
  for (cudaGraphNode_t dependency : dependencies) require(nodes()[dependency].graph == graph);
  Node node{.graph = graph, .dependencies = {dependencies.begin(), dependencies.end()}};
  replace_work(node, std::move(work));
  return owner.nodes.emplace_back(nodes().add(std::move(node)));
}

void replace_work(Node& node, Work work) {
  if (auto* child = std::get_if<ChildGraph>(&work)) child->graph = clone_graph(child->graph);
  if (const auto* child = std::get_if<ChildGraph>(&node.work)) destroy_graph(child->graph);
  node.work = std::move(work);
}

void destroy_node(cudaGraphNode_t handle) {
  Graph& owner = graphs()[nodes()[handle].graph];
  replace_work(nodes()[handle], Nothing{});
  nodes().remove(handle);
  std::erase(owner.nodes, handle);
  for (cudaGraphNode_t other : owner.nodes) std::erase(nodes()[other].dependencies, handle);
}

cudaGraph_t clone_graph(cudaGraph_t original) {
  const Graph& source = graphs()[original];
  cudaGraph_t clone = graphs().add({});
  std::map<cudaGraphNode_t, cudaGraphNode_t> twins;
  for (cudaGraphNode_t handle : source.nodes) twins[handle] = add_node(clone, {}, nodes()[handle].work);
  for (const auto& [handle, twin] : twins) {
    Node& node = nodes()[twin];
    node.original = handle;
    node.attributes = nodes()[handle].attributes;
    for (cudaGraphNode_t dependency : nodes()[handle].dependencies) node.dependencies.push_back(twins.at(dependency));
  }
  return clone;
}

void destroy_graph(cudaGraph_t handle) {
  for (cudaGraphNode_t node : graphs()[handle].nodes) {
    replace_work(nodes()[node], Nothing{});
    nodes().remove(node);
  }
  graphs().remove(handle);
}

cudaGraphNode_t find_in_clone(cudaGraph_t clone, cudaGraphNode_t original) {
  for (cudaGraphNode_t twin : graphs()[clone].nodes) {
    if (nodes()[twin].original == original) return twin;
  }
  throw Refusal{cudaErrorInvalidValue};
}

cudaGraphNodeType type_of(const Work& work) {
  constexpr std::array<cudaGraphNodeType, std::variant_size_v<Work>> types = {
      cudaGraphNodeTypeEmpty,     cudaGraphNodeTypeKernel,   cudaGraphNodeTypeKernel, cudaGraphNodeTypeMemcpy,
      cudaGraphNodeTypeMemset,    cudaGraphNodeTypeHost,     cudaGraphNodeTypeGraph,  cudaGraphNodeTypeEventRecord,
      cudaGraphNodeTypeWaitEvent, cudaGraphNodeTypeMemAlloc, cudaGraphNodeTypeMemFree};
  return types.at(work.index());
}

std::vector<cudaGraphNode_t> execution_order(const Graph& graph) {
  std::map<cudaGraphNode_t, std::size_t> unmet;
  std::multimap<cudaGraphNode_t, cudaGraphNode_t> dependents;
  std::vector<cudaGraphNode_t> order;
  for (cudaGraphNode_t handle : graph.nodes) {
    const auto& dependencies = nodes()[handle].dependencies;
    unmet[handle] = dependencies.size();
    if (dependencies.empty()) order.push_back(handle);
    for (cudaGraphNode_t dependency : dependencies) dependents.emplace(dependency, handle);
  }
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (auto [edge, end] = dependents.equal_range(order[next]); edge != end; ++edge) {
      if (--unmet[edge->second] == 0) order.push_back(edge->second);
    }
  }
  require(order.size() == graph.nodes.size());
  return order;
}

Nanoseconds perform(const Graph& graph, const Slot& slot) {
  std::map<cudaGraphNode_t, Nanoseconds> ends;
  Nanoseconds last = slot.after;
  for (cudaGraphNode_t handle : execution_order(graph)) {
    const Node& node = nodes()[handle];
    Slot own{slot.issued, slot.after, slot.stream, true};
    for (cudaGraphNode_t dependency : node.dependencies) own.after = std::max(own.after, ends[dependency]);
    ends[handle] = node.enabled ? perform_any(node.work, own) : own.after;
    last = std::max(last, ends[handle]);
  }
  return last;
}

}  // namespace warpgauge::standin
