// Programs that go wrong, and do not notice.
#include "scenarios.cuh"

__global__ void __launch_bounds__(128) bounded(float* values) { values[threadIdx.x] = 1; }

__global__ void overrun(float* values) { values[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

__global__ void reverse(float* values) {
  __shared__ float tile[128];
  tile[threadIdx.x] = values[threadIdx.x];
  values[threadIdx.x] = tile[127 - threadIdx.x];
}

__global__ void misaligned(float* values) {
  *reinterpret_cast<float*>(reinterpret_cast<char*>(values) + 1 + threadIdx.x) = 1;
}

__global__ void spin(long long nanoseconds) {
  long long start = 0, now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  // NOLINTNEXTLINE(bugprone-infinite-loop)
  do {
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  } while (now - start < nanoseconds);
}

void too_many_threads() { work<<<1, 1536>>>(device_floats(1536), 1); }
void too_much_shared() { work<<<1, 32, 60000>>>(device_floats(32), 1); }
void over_bounds() { bounded<<<1, 256>>>(device_floats(256)); }
void after_many_launches() {
  float* values = device_floats(1536);
  for (int i = 0; i < 6000; ++i) work<<<1, 32>>>(values, 1);
  work<<<1, 1536>>>(values, 1);
}

void out_of_memory() { device_floats(size_t{1} << 40); }

void kernel_crash() {
  float* values = device_floats(64);
  misaligned<<<1, 1>>>(values);
  cudaDeviceSynchronize();
  cudaFree(values);
}

void out_of_bounds() {
  overrun<<<4, 256>>>(device_floats(1000));
  cudaDeviceSynchronize();
}

void race() {
  reverse<<<1, 128>>>(device_floats(128));
  cudaDeviceSynchronize();
}

void long_kernel() {
  spin<<<1, 1>>>(2'050'000'000);
  cudaDeviceSynchronize();
}

int main(int argc, char** argv) {
  return run_scenario(argc, argv,
                      {{"too_many_threads", too_many_threads},
                       {"too_much_shared", too_much_shared},
                       {"over_bounds", over_bounds},
                       {"after_many_launches", after_many_launches},
                       {"out_of_memory", out_of_memory},
                       {"kernel_crash", kernel_crash},
                       {"out_of_bounds", out_of_bounds},
                       {"race", race},
                       {"long_kernel", long_kernel}});
}
