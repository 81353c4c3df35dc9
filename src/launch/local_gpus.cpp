#include "launch/local_gpus.hpp"

#include <cuda.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>

namespace warpgauge {
namespace {

struct Findings {
  int count;
  std::array<int, 64> capabilities;
  std::array<char, PATH_MAX> library;
  std::array<char, 256> problem;
};

#define DRIVER_FUNCTION(name) const auto name = reinterpret_cast<decltype(&::name)>(dlsym(driver, #name))

void ask_driver(Findings& found) {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == nullptr) return;
  DRIVER_FUNCTION(cuInit);
  DRIVER_FUNCTION(cuGetErrorString);
  DRIVER_FUNCTION(cuDeviceGetCount);
  DRIVER_FUNCTION(cuDeviceGetAttribute);
  if (const CUresult status = cuInit(0); status != CUDA_SUCCESS) {
    const char* text = nullptr;
    cuGetErrorString(status, &text);
    if (text != nullptr) std::snprintf(found.problem.data(), found.problem.size(), "%s", text);
    return;
  }
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(cuInit), &library) == 0 ||
      realpath(library.dli_fname, found.library.data()) == nullptr) {
    found.library[0] = 0;
  }
  int count = 0;
  cuDeviceGetCount(&count);
  for (; found.count < std::min<int>(count, found.capabilities.size()); ++found.count) {
    int major = 0, minor = 0;
    cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, found.count);
    cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, found.count);
    found.capabilities[found.count] = 10 * major + minor;
  }
}

}  // namespace

LocalGpus find_local_gpus() {
  void* memory = mmap(nullptr, sizeof(Findings), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  auto& found = *static_cast<Findings*>(memory);
  const pid_t child = fork();
  if (child == 0) {
    ask_driver(found);
    _exit(0);
  }
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;

  LocalGpus gpus{.capabilities = {found.capabilities.begin(), found.capabilities.begin() + found.count},
                 .problem = found.problem.data()};
  constexpr std::string_view before_version = "libcuda.so.";
  const std::string library = found.library.data();
  if (const std::size_t at = library.rfind(before_version); at != std::string::npos) {
    gpus.driver = library.substr(at + before_version.size());
  }
  munmap(memory, sizeof(Findings));
  return gpus;
}

}  // namespace warpgauge
