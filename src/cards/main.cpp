// Prints what the NVIDIA driver offers, one fact a line, and nothing if there is no driver. It is a program of its own
// so that warpgauge never holds the driver open, which would shorten the start-up of the program being measured.

#include <cuda.h>
#include <dlfcn.h>

#include <cstdio>
#include <filesystem>

#define DRIVER_FUNCTION(name) const auto name = reinterpret_cast<decltype(&::name)>(dlsym(driver, #name))

int main() {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == nullptr) return 0;
  DRIVER_FUNCTION(cuInit);
  DRIVER_FUNCTION(cuGetErrorString);
  DRIVER_FUNCTION(cuDeviceGetCount);
  DRIVER_FUNCTION(cuDeviceGetAttribute);
  if (const CUresult status = cuInit(0); status != CUDA_SUCCESS) {
    const char* text = nullptr;
    cuGetErrorString(status, &text);
    if (text != nullptr) std::printf("problem %s\n", text);
    return 0;
  }
  if (Dl_info library{}; dladdr(reinterpret_cast<void*>(cuInit), &library) != 0) {
    std::error_code ignored;
    std::printf("library %s\n", std::filesystem::canonical(library.dli_fname, ignored).filename().c_str());
  }
  int count = 0;
  cuDeviceGetCount(&count);
  for (int device = 0; device < count; ++device) {
    int major = 0, minor = 0;
    cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    std::printf("capability %d\n", 10 * major + minor);
  }
}
