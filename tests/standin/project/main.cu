#include <cstdio>

extern __device__ int calls;
__device__ int scale(int value);

static __device__ int factor = 100;  // not the other file's
__managed__ int total = 0;

__global__ void add_up() { atomicAdd(&total, scale(threadIdx.x) + factor); }

int main() {
  add_up<<<1, 4>>>();
  int count = 0;
  cudaMemcpyFromSymbol(&count, calls, sizeof count);
  std::printf("%d in %d calls\n", total, count);
}
