#include "standin/device/modules.hpp"

#include <cstdlib>

#include "counts/counter.hpp"
#include "events/settings.hpp"
#include "record/names.hpp"
#include "standin/device/kernel_view.hpp"
#include "toolchain/fat_binary.hpp"
#include "toolchain/ptxas.hpp"

namespace warpgauge::standin {

struct Module {
  const void* wrapper = nullptr;
  std::vector<std::pair<void**, std::string>> managed_variables;

  // These are known once it is loaded.
  std::unique_ptr<emulator::Program> program;
  std::vector<std::string> ptx;  // in the order of the program's modules
  std::string cubin;             // the card's own, if the program has one
  int cubin_architecture = 0;
};

namespace {

constexpr const char* how_to_embed_ptx =
    "Build it with nvcc -arch=sm_90, or add -gencode arch=compute_90,code=compute_90; in CMake, leave `-real` off one "
    "of CMAKE_CUDA_ARCHITECTURES.";

struct Variable {
  Module* module;
  std::string name;
};

struct Registry {
  std::vector<std::unique_ptr<Module>> modules;
  std::map<const void*, Function*> functions;
  std::map<const void*, Variable> variables;
};

Registry& registry() {
  static Registry& only = *new Registry;
  return only;
}

Address place(const ptx::Module& /*module*/, const ptx::Variable& variable) {
  const MemoryKind kind = variable.managed ? MemoryKind::managed : MemoryKind::device;
  return device().memory.allocate(kind, std::max<std::uint64_t>(variable.size, 1), Owner::module).address;
}

void write_initial_values(const Module& module) {
  KernelView view(0);
  module.program->write_initial_values(view);
}

Address address_of_variable(const Module& module, const std::string& name) {
  if (module.ptx.empty()) {
    throw Error("The variable {} has no PTX, which the emulator needs. {}", function_name(name), how_to_embed_ptx);
  }
  const emulator::PlacedVariable* placed = module.program->find_variable(name);
  require(placed != nullptr, cudaErrorInvalidSymbol);
  return placed->address;
}

void read_code(Module& module) {
  const int capability = device().compute_capability();
  const DeviceCode code = read_device_code(module.wrapper);
  module.ptx = code.ptx(capability);
  for (const std::string& ptx : module.ptx) keep_ptx(std::getenv(events::folder_variable), ptx);
  auto cubin = code.linked.best_cubin(capability);
  if (!cubin && capability < oldest_compiled_architecture) cubin = code.linked.best_cubin(oldest_compiled_architecture);
  if (!cubin) return;
  module.cubin = cubin->unpack();
  module.cubin_architecture = cubin->architecture;
}

std::optional<KernelResources> compiled_resources(const Function& function) {
  const Module& module = *function.module;
  const std::string& name = function.mangled_name;
  if (!module.cubin.empty()) {
    if (const auto known = resources_in_cubin(module.cubin, module.cubin_architecture, name)) return known;
  }
  const char* ptxas = std::getenv(events::ptxas_variable);
  if (ptxas == nullptr) {
    note(
        "Registers are unknown, which leaves them out of occupancy and launch limits: the program has no machine code "
        "for this card, and there is no ptxas to make any. Install the CUDA toolkit.");
    return std::nullopt;
  }
  try {
    const std::string& ptx = module.ptx.at(function.kernel->module - module.program->modules().data());
    return assemble(ptxas, ptx, name, device().compute_capability()).resources;
  } catch (const Error& error) {
    note(fmt::format("The registers of {} are unknown: {}", function_name(name), error.what()));
    return std::nullopt;
  }
}

KernelResources resources_of(const Function& function) {
  const emulator::Kernel& kernel = *function.kernel;
  KernelResources resources = compiled_resources(function).value_or(KernelResources{0, 0, kernel.local_bytes});
  if (resources.static_shared_bytes == 0) resources.static_shared_bytes = kernel.static_shared_bytes;
  resources.registers = std::min(resources.registers, device().gpu.architecture.max_registers_per_thread);
  return resources;
}

bool declares_malloc(const emulator::Program& program) {
  for (const ptx::Module& code : program.modules()) {
    for (const ptx::Function& function : code.functions) {
      if (function.name == "malloc") return true;
    }
  }
  return false;
}

void remark_on_build(const Function& function) {
  const ptx::Module& code = *function.kernel->module;
  if (code.debug) probe::send(events::DebugKernel{function.name});
  if (code.locations.empty()) {
    note(
        "Some kernels have no line information, so their findings name no source line. Build with nvcc -lineinfo; in "
        "CMake, add -lineinfo to CMAKE_CUDA_FLAGS.");
  }
  if (function.ptx_target > std::max(device().compute_capability(), oldest_compiled_architecture)) {
    note(
        fmt::format("The program was built for sm_{}, which the {} cannot run. It was emulated as if rebuilt for that "
                    "card.",
                    function.ptx_target, device().gpu.name));
  }
}

void load(Function& function) {
  load(*function.module);
  const emulator::Program& program = *function.module->program;
  const ptx::Function* entry = program.find_kernel(function.mangled_name);
  if (entry == nullptr) {
    throw Error("The kernel {} has no PTX, which the emulator needs. {}", function_name(function.mangled_name),
                how_to_embed_ptx);
  }
  function.kernel = &program.kernel(function.mangled_name);
  function.name = probe::intern(function.mangled_name);
  for (const ptx::Variable& parameter : std::span(entry->variables).first(entry->parameter_count)) {
    function.parameters.push_back({parameter.offset, parameter.size});
  }
  function.parameter_bytes = entry->parameter_bytes;
  for (const ptx::Variable& variable : function.kernel->module->variables) {
    if (variable.space == ptx::Space::constant) function.constant_bytes += variable.size;
  }
  function.ptx_target = static_cast<int>(function.kernel->module->target);
  function.uses_heap = declares_malloc(program);
  function.resources = resources_of(function);
  if (const auto bound = entry->max_threads ? entry->max_threads : entry->required_threads) {
    function.bounds.max_threads = bound->volume();
  }
  remark_on_build(function);
}

}  // namespace

Module* register_module(const void* wrapper) {
  return registry().modules.emplace_back(std::make_unique<Module>(Module{wrapper})).get();
}

// Graphs may still refer to a function whose stub is registered again, so none is ever freed.
void register_function(Module& module, const void* host_stub, const char* name) {
  registry().functions[host_stub] = new Function{&module, host_stub, name};
}

void register_variable(Module& module, const void* host_shadow, const char* name) {
  registry().variables[host_shadow] = {&module, name};
}

void register_managed_variable(Module& module, void** host_pointer, const char* name) {
  module.managed_variables.emplace_back(host_pointer, name);
}

void load(Module& module) {
  if (module.program) return;
  std::vector<ptx::Module> parsed;
  try {
    read_code(module);
    for (const std::string& text : module.ptx) parsed.push_back(ptx::parse(text));
  } catch (const Error& error) {
    throw Error("The program's device code cannot be read: {}", error.what());
  }
  module.program = std::make_unique<emulator::Program>(std::move(parsed), place);
  write_initial_values(module);
  for (const auto& [host_pointer, name] : module.managed_variables) {
    *host_pointer = pointer_to(address_of_variable(module, name));
    register_variable(module, *host_pointer, name.c_str());
  }
}

void reset_modules() {
  for (const auto& module : registry().modules) {
    if (module->program) write_initial_values(*module);
  }
}

Function& find_function(const void* host_stub) {
  const auto found = registry().functions.find(host_stub);
  require(found != registry().functions.end(), cudaErrorInvalidDeviceFunction);
  if (found->second->kernel == nullptr) load(*found->second);
  return *found->second;
}

const Allocation& find_variable(const void* symbol) {
  const auto found = registry().variables.find(symbol);
  require(found != registry().variables.end(), cudaErrorInvalidSymbol);
  const auto [module, name] = found->second;
  load(*module);
  return *device().memory.holding(address_of_variable(*module, name));
}

}  // namespace warpgauge::standin
