#pragma once

// NVIDIA's driver, loaded at its first use so that the same binary starts on a machine that has none.

#include <cuda.h>

#include <string>
#include <vector>

#include "gpus/gpu.hpp"

#define WARPGAUGE_SYMBOL_NAME(name) #name

// The driver's function of this name, after cuda.h has added any version suffix.
#define WARPGAUGE_DRIVER(name)                                              \
  ([] {                                                                     \
    static void* const address = cuda::symbol(WARPGAUGE_SYMBOL_NAME(name)); \
    return reinterpret_cast<decltype(&::name)>(address);                    \
  }())

// Calls it, and throws if it fails.
#define WARPGAUGE_CALL(name, ...) cuda::check(WARPGAUGE_DRIVER(name)(__VA_ARGS__), #name)

namespace warpgauge::cuda {

// Throws if there is no driver, or it lacks the function.
void* symbol(const char* name);

void check(CUresult status, const char* call);

// Why no GPU can be used, or "" if one can.
const std::string& why_no_gpu();

int attribute(CUdevice device, CUdevice_attribute name);

// In the driver's order; empty without a driver.
std::vector<Gpu> local_cards();

// Makes the device's primary context the thread's current one.
void use_device(CUdevice device);

// That of the current context. A thread that has none is given the first device's.
CUdevice current_device();

}  // namespace warpgauge::cuda
