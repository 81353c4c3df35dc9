#pragma once

#include "standin/device/graph.hpp"

struct cudaGraphEdgeData_st;  // early releases of CUDA 12 lack it

namespace warpgauge::standin {

// It can only relax an edge, so the full dependency that we keep is always right.
using EdgeData = cudaGraphEdgeData_st;

inline cudaGraph_t graph_of(cudaGraphExec_t executable) { return reinterpret_cast<cudaGraph_t>(executable); }

inline std::span<const cudaGraphNode_t> node_list(const cudaGraphNode_t* first, std::size_t count) {
  require(first != nullptr || count == 0);
  return {first, count};
}

}  // namespace warpgauge::standin
