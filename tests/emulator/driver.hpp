#pragma once

#include <cuda.h>
#include <dlfcn.h>

#include "base/error.hpp"

namespace warpgauge::emulator {

// Calls a function of the driver, which is loaded at the first call. A failure throws.
template <class Function, class... Arguments>
void call_driver(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  auto* function = library == nullptr ? nullptr : reinterpret_cast<Function*>(dlsym(library, name));
  if (function == nullptr) throw Error("the driver has no {}", name);
  if (const CUresult result = function(arguments...)) throw Error("{} failed with {}", name, static_cast<int>(result));
}

// cuda.h renames many functions, so the name is expanded before it is quoted.
#define WARPGAUGE_QUOTE(name) #name
#define WARPGAUGE_DRIVER(name, ...) call_driver<decltype(name)>(WARPGAUGE_QUOTE(name), __VA_ARGS__)

}  // namespace warpgauge::emulator
