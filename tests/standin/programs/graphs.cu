#include "scenario.cuh"

static cudaGraphExec_t instantiate(cudaGraph_t graph) {
  cudaGraphExec_t executable = nullptr;
  OK(cudaGraphInstantiate(&executable, graph));
  return executable;
}

struct Streams {
  cudaStream_t main, side;
  cudaEvent_t event;

  Streams() {
    OK(cudaStreamCreate(&main));
    OK(cudaStreamCreate(&side));
    OK(cudaEventCreate(&event));
  }

  void hand_over(cudaStream_t from, cudaStream_t to) const {
    OK(cudaEventRecord(event, from));
    OK(cudaStreamWaitEvent(to, event));
  }

  template <class Work>
  cudaGraph_t capture(Work work, cudaError_t expected = cudaSuccess) const {
    cudaGraph_t graph = nullptr;
    OK(cudaStreamBeginCapture(main, cudaStreamCaptureModeGlobal));
    work();
    FAILS(expected, cudaStreamEndCapture(main, &graph));
    return graph;
  }
};

SCENARIO(capture_and_update) {
  int* numbers = to_device(Ints(2));
  const Streams streams;
  const auto diamond = [&](int digit) {
    return streams.capture([&] {
      append<<<1, 2, 0, streams.main>>>(numbers, 1);
      streams.hand_over(streams.main, streams.side);
      append<<<1, 1, 0, streams.main>>>(numbers, 2);
      append<<<1, 1, 0, streams.side>>>(numbers + 1, digit);
      streams.hand_over(streams.side, streams.main);
      append<<<1, 2, 0, streams.main>>>(numbers, 4);
    });
  };
  cudaGraph_t graph = diamond(3);
  size_t nodes = 0, roots = 0;
  OK(cudaGraphGetNodes(graph, nullptr, &nodes));
  OK(cudaGraphGetRootNodes(graph, nullptr, &roots));
  CHECK(nodes == 4 && roots == 1 && to_host(numbers, 2) == Ints{0, 0});

  cudaGraphExec_t executable = instantiate(graph);
  OK(cudaGraphDestroy(graph));
  OK(cudaGraphLaunch(executable, streams.main));
  cudaGraphExecUpdateResultInfo outcome{};
  OK(cudaGraphExecUpdate(executable, diamond(9), &outcome));
  OK(cudaGraphLaunch(executable, streams.main));
  CHECK(to_host(numbers, 2) == Ints{124124, 134194});

  cudaGraph_t other = streams.capture([&] { append<<<1, 1, 0, streams.main>>>(numbers, 1); });
  FAILS(cudaErrorGraphExecUpdateFailure, cudaGraphExecUpdate(executable, other, &outcome));
  CHECK(outcome.result == cudaGraphExecUpdateErrorTopologyChanged);
}

SCENARIO(capture_mistakes) {
  int* number = to_device(Ints(1));
  const Streams streams;
  constexpr cudaError_t forbidden = cudaErrorStreamCaptureUnsupported, spoiled = cudaErrorStreamCaptureInvalidated;
  FAILS(forbidden, cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  streams.capture([&] { FAILS(forbidden, cudaStreamSynchronize(streams.main)); }, spoiled);
  streams.capture(
      [&] {
        int* more = nullptr;
        FAILS(forbidden, cudaMalloc(&more, 4));
      },
      spoiled);
  streams.capture([&] { FAILS(cudaErrorStreamCaptureImplicit, cudaMemsetAsync(number, 0, 4)); }, spoiled);
  const auto forks = [&] {
    streams.hand_over(streams.main, streams.side);
    append<<<1, 1, 0, streams.side>>>(number, 1);
  };
  streams.capture(forks, cudaErrorStreamCaptureUnjoined);
}

// The nodes are made in the opposite order to that in which they must run.
SCENARIO(explicit_nodes) {
  int* number = to_device(Ints{99});
  int seen = 0, digit = 7;
  void* arguments[] = {&number, &digit};
  cudaKernelNodeParams kernel{reinterpret_cast<void*>(append), 1, 1, 0, arguments};
  const cudaMemsetParams fill{number, 0, 5, sizeof(int), 1, 1};
  const cudaHostNodeParams negate{[](void* data) { *static_cast<int*>(data) *= -1; }, &seen};
  cudaGraph_t graph = nullptr, outer = nullptr;
  cudaGraphNode_t chain[4] = {}, child = nullptr;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddHostNode(&chain[3], graph, nullptr, 0, &negate));
  OK(cudaGraphAddMemcpyNode1D(&chain[2], graph, nullptr, 0, &seen, number, sizeof seen, cudaMemcpyDeviceToHost));
  OK(cudaGraphAddKernelNode(&chain[1], graph, nullptr, 0, &kernel));
  OK(cudaGraphAddMemsetNode(&chain[0], graph, nullptr, 0, &fill));
#if CUDART_VERSION >= 13000
  OK(cudaGraphAddDependencies(graph, chain, chain + 1, nullptr, 3));
#else
  OK(cudaGraphAddDependencies(graph, chain, chain + 1, 3));
#endif
  const auto result_of = [&](cudaGraphExec_t executable) {
    OK(cudaGraphLaunch(executable, nullptr));
    OK(cudaDeviceSynchronize());
    return seen;
  };
  digit = 8;
  cudaGraphExec_t executable = instantiate(graph);
  CHECK(result_of(executable) == -57);
  OK(cudaGraphExecKernelNodeSetParams(executable, chain[1], &kernel));
  CHECK(result_of(executable) == -58);
  OK(cudaGraphNodeSetEnabled(executable, chain[1], 0));
  CHECK(result_of(executable) == -5);

  OK(cudaGraphKernelNodeGetParams(chain[1], &kernel));
  CHECK(*static_cast<int*>(kernel.kernelParams[1]) == 7);
  OK(cudaGraphCreate(&outer, 0));
  OK(cudaGraphAddChildGraphNode(&child, outer, nullptr, 0, graph));
  OK(cudaGraphDestroy(graph));
  CHECK(result_of(instantiate(outer)) == -57);
}

// Three allocations that fit the card only one at a time.
SCENARIO(graph_memory) {
  int* kept = to_device(Ints(3));
  const Streams streams;
  cudaGraphExec_t executable = instantiate(streams.capture([&] {
    for (int index = 0; index < 3; ++index) {
      int* scratch = nullptr;
      OK(cudaMallocAsync(&scratch, size_t{30} << 30, streams.main));
      OK(cudaMemsetAsync(scratch, 0, sizeof(int), streams.main));
      append<<<1, 1, 0, streams.main>>>(scratch, index + 1);
      OK(cudaMemcpyAsync(kept + index, scratch, sizeof(int), cudaMemcpyDeviceToDevice, streams.main));
      OK(cudaFreeAsync(scratch, streams.main));
    }
  }));
  OK(cudaGraphLaunch(executable, streams.main));
  OK(cudaGraphLaunch(executable, streams.main));
  CHECK(to_host(kept, 3) == Ints{1, 2, 3});
}
