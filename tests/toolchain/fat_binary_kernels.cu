// Two kernels whose resources are known: one uses next to nothing, the other a stack, shared memory and spills.

extern "C" __global__ void lean(int* out) { *out = 7; }

extern "C" __global__ void __launch_bounds__(1024, 2) hungry(float* data, const int* order) {
  __shared__ float tile[100];
  float stack[64], live[48];
  for (int i = 0; i < 64; ++i) stack[i] = data[i];
#pragma unroll
  for (int i = 0; i < 48; ++i) live[i] = data[order[i]];
  tile[threadIdx.x] = stack[order[threadIdx.x]];
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 48; ++i) data[i] = live[i] * tile[i];
}
