// A program as CUDA 12 would build it: it loads libcudart.so.12, and uses that release's signatures and layouts.

#include <array>
#include <cstddef>
#include <cstdio>
#include <cstring>

extern "C" {
int cudaRuntimeGetVersion(int* version);
int cudaGetDeviceProperties_v2(void* properties, int device);
int cudaMallocManaged(void** pointer, std::size_t bytes, unsigned flags);
int cudaMemPrefetchAsync(const void* pointer, std::size_t bytes, int device, void* stream);
int cudaThreadSynchronize();
int cudaGraphCreate(void** graph, unsigned flags);
int cudaGraphAddEmptyNode(void** node, void* graph, void** after, std::size_t count);
int cudaGraphAddDependencies(void* graph, void** from, void** to, std::size_t count);
int cudaGraphGetEdges(void* graph, void** from, void** to, std::size_t* count);
int cublasCreate_v2(void** handle);
}

int main() {
  // Where CUDA 12's cudaDeviceProp has clockRate, major, multiProcessorCount, l2CacheSize and sharedMemPerBlockOptin.
  constexpr std::array offsets = {348, 360, 388, 616, 696};
  std::array<char, 1032> properties{};
  int version = 0, errors = cudaRuntimeGetVersion(&version) + cudaGetDeviceProperties_v2(properties.data(), 0);
  std::printf("%d", version / 1000);
  for (const int offset : offsets) {
    int member = 0;
    std::memcpy(&member, &properties.at(offset), sizeof member);
    std::printf(" %d", member);
  }

  void *managed = nullptr, *graph = nullptr, *first = nullptr, *second = nullptr, *blas = nullptr;
  std::size_t edges = 0;
  errors += cudaMallocManaged(&managed, 8, 1);
  errors += cudaMemPrefetchAsync(managed, 8, -1, nullptr);
  errors += cudaGraphCreate(&graph, 0);
  errors += cudaGraphAddEmptyNode(&first, graph, nullptr, 0);
  errors += cudaGraphAddEmptyNode(&second, graph, nullptr, 0);
  errors += cudaGraphAddDependencies(graph, &first, &second, 1);
  errors += cudaGraphGetEdges(graph, nullptr, nullptr, &edges);
  errors += cublasCreate_v2(&blas) + cudaThreadSynchronize();
  std::printf(", %zu edge, device 7 gives %d\n", edges, cudaMemPrefetchAsync(managed, 8, 7, nullptr));
  return errors;
}
