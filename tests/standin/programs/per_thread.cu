// Built with --default-stream per-thread, which alone lets stream 0 be captured.

#include "scenario.cuh"

__global__ void add_one(int* number) { ++*number; }

SCENARIO(per_thread_default_stream) {
  int* number = to_device(Ints{5});
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  OK(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  OK(cudaMemsetAsync(number, 0, sizeof(int)));
  add_one<<<1, 1>>>(number);
  OK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  int seen = 0;
  OK(cudaMemcpy(&seen, number, sizeof seen, cudaMemcpyDeviceToHost));
  CHECK(seen == 5);
  OK(cudaGraphInstantiate(&executable, graph));
  OK(cudaGraphLaunch(executable, nullptr));
  OK(cudaStreamSynchronize(nullptr));
  CHECK(to_host(number) == Ints{1});
}
