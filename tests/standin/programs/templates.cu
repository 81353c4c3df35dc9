// NVIDIA's header-only libraries.

#include <curand_kernel.h>
#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <numeric>

#include "scenario.cuh"

__global__ void draw(unsigned* out) {
  curandStatePhilox4_32_10_t state;
  curand_init(0, threadIdx.x, 0, &state);
  out[threadIdx.x] = curand(&state);
}

SCENARIO(thrust_and_curand) {
  constexpr int count = 50'000;
  thrust::device_vector<unsigned> first(2);
  draw<<<1, 2>>>(first.data().get());
  CHECK(first[0] == 0x6627e8d5 && first[1] != first[0]);  // Philox's published answer for a zero key and counter

  std::vector<unsigned> expected(count);
  for (unsigned index = 0; index < count; ++index) expected[index] = index * 2654435761U;
  thrust::device_vector<unsigned> values(expected.begin(), expected.end());
  thrust::sort(values.begin(), values.end());
  thrust::inclusive_scan(values.begin(), values.end(), values.begin());
  std::sort(expected.begin(), expected.end());
  std::partial_sum(expected.begin(), expected.end(), expected.begin());
  CHECK(to_host(values.data().get(), count) == expected);
}
