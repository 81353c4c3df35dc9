#include <map>
#include <string>

#include "scenario.cuh"

static std::map<std::string, void (*)()>& scenarios() {
  static std::map<std::string, void (*)()> all;
  return all;
}

bool add_scenario(const char* name, void (*run)()) { return scenarios().emplace(name, run).second; }

__global__ void append(int* numbers, int digit) {
  int& number = numbers[blockIdx.x * blockDim.x + threadIdx.x];
  number = number * 10 + digit;
}

__global__ void grind(float* out, int steps) {
  float value = threadIdx.x;
  for (int step = 0; step < steps; ++step) value = value * 0.5f + 1;
  out[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

int main(int count, char** words) {
  CHECK(count == 2 && scenarios().count(words[1]) == 1);
  scenarios()[words[1]]();
  std::puts("PASS");
}
