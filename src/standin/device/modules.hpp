#pragma once

// The device code that the program registers as it starts. As with CUDA, a module is loaded only when first used.

#include <driver_types.h>

#include <memory>
#include <string>
#include <vector>

#include "events/events.hpp"
#include "standin/device/memory.hpp"

namespace warpgauge {
class KernelCounter;
namespace emulator {
struct Kernel;
}
}  // namespace warpgauge

namespace warpgauge::standin {

struct Module;

struct Parameter {
  std::size_t offset, size;
};

struct Function {
  Module* module = nullptr;
  const void* host_stub = nullptr;
  std::string mangled_name;

  // These are known once it is loaded.
  const emulator::Kernel* kernel = nullptr;
  std::shared_ptr<const KernelCounter> counter;
  events::TextId name = 0;
  std::vector<Parameter> parameters;
  std::size_t parameter_bytes = 0, constant_bytes = 0;
  int ptx_target = 0;
  bool uses_heap = false;
  KernelResources resources;
  LaunchBounds bounds;
  int shared_carveout = -1;
};

Module* register_module(const void* wrapper);
void register_function(Module& module, const void* host_stub, const char* name);
void register_variable(Module& module, const void* host_shadow, const char* name);
void register_managed_variable(Module& module, void** host_pointer, const char* name);

void load(Module& module);

// Gives the variables of the loaded modules their initial values again.
void reset_modules();

// By its host stub, which is also what a cudaKernel_t and a cudaFunction_t hold. It is loaded.
Function& find_function(const void* host_stub);

const Allocation& find_variable(const void* symbol);

}  // namespace warpgauge::standin
