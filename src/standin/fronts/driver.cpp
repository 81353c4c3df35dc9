// libcuda.so.1. Whatever calls the driver is told that it needs a GPU; merely linking to it does no harm.

#include <dlfcn.h>

#include "standin/fronts/stopping.hpp"

namespace {

[[noreturn, gnu::noinline]] void refuse(const char* function, const void* caller) {
  using namespace warpgauge::standin;
  stop_if_pytorch();
  Dl_info place{};
  const std::string path = dladdr(caller, &place) != 0 && *place.dli_fname != '\0' ? place.dli_fname : "The program";
  const std::string file = path.substr(path.rfind('/') + 1);
  if (file.starts_with("libcudart")) stop_for_driver("The program loads its own " + path + ", which");
  const std::string who = file + ", which called " + function + ",";
  if (file.starts_with("libcu") || file.starts_with("libnv") || file.starts_with("libnpp")) stop_for_driver(who);
  stop_for_driver(who,
                  " If it only holds the static CUDA runtime, build it with nvcc -cudart=shared; in CMake, set "
                  "CMAKE_CUDA_RUNTIME_LIBRARY=Shared.");
}

}  // namespace

#define ENTRY_POINT(name) \
  extern "C" [[gnu::visibility("default")]] void name() { refuse(#name, __builtin_return_address(0)); }
#include "driver_entry_points.inc"
