__device__ int calls = 0;
static __device__ int factor = 3;

__device__ int scale(int value) {
  atomicAdd(&calls, 1);
  return value * factor;
}
