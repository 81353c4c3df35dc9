#include "emulator/program.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>

#include "base/error.hpp"
#include "emulator/decode/decode.hpp"
#include "emulator/symbols.hpp"

namespace warpgauge::emulator {
namespace {

// Reads first, so that pages of a large variable that nobody has touched stay untouched.
void clear(std::byte* first, std::byte* last) {
  first = std::find_if(first, last, [](std::byte byte) { return byte != std::byte{}; });
  std::fill(first, last, std::byte{});
}

}  // namespace

std::vector<VectorTarget> supported_targets() {
  std::vector<VectorTarget> targets = {VectorTarget::baseline};
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))
    targets.push_back(VectorTarget::avx2);
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw"))
    targets.push_back(VectorTarget::avx512);
#endif
  return targets;
}

struct Program::State {
  State(std::vector<ptx::Module> parsed, const Placer& place, VectorTarget target)
      : modules(std::move(parsed)), symbols(modules, place), target(target) {}

  std::vector<ptx::Module> modules;
  Symbols symbols;
  VectorTarget target;
  std::mutex mutex;
  std::map<const ptx::Function*, Kernel> kernels;
};

Program::Program(std::vector<ptx::Module> modules, const Placer& place, VectorTarget target)
    : state_(std::make_unique<State>(std::move(modules), place, target)) {}

Program::~Program() = default;

std::span<const ptx::Module> Program::modules() const { return state_->modules; }

std::span<const PlacedVariable> Program::variables() const { return state_->symbols.variables(); }

const PlacedVariable* Program::find_variable(std::string_view name) const {
  const auto found =
      std::ranges::find_if(variables(), [&](const auto& placed) { return placed.variable->name == name; });
  return found == variables().end() ? nullptr : &*found;
}

const ptx::Function* Program::find_kernel(std::string_view mangled_name) const {
  const Symbol* symbol = state_->symbols.find(mangled_name);
  return symbol && symbol->function && symbol->function->is_kernel ? symbol->function : nullptr;
}

void Program::write_initial_values(DeviceMemory& memory, Address from) const {
  for (const auto& [module, variable, address] : variables()) {
    if (variable->size == 0 || address < from) continue;
    const std::optional<Region> region = memory.find(address);
    if (!region || !region->holds(address, variable->size)) {
      throw Error("the variable {} ({} bytes) does not fit in the memory that it was given", variable->name,
                  variable->size);
    }
    std::byte* host = region->host + (address - region->address);
    clear(std::ranges::copy(variable->initial, host).out, host + variable->size);
    for (const ptx::Relocation& relocation : variable->relocations) {
      const Symbol* symbol = state_->symbols.find(*module, relocation.symbol);
      const Address value = (symbol ? symbol->address + relocation.addend : 0) >> (8 * relocation.first_byte);
      std::memcpy(host + relocation.offset, &value, relocation.bytes);
    }
  }
}

const Kernel& Program::kernel(std::string_view mangled_name) const {
  const ptx::Function* function = find_kernel(mangled_name);
  if (function == nullptr) throw Error("the program's PTX has no kernel named {}", mangled_name);
  const std::scoped_lock lock(state_->mutex);
  auto found = state_->kernels.find(function);
  if (found == state_->kernels.end()) {
    const Symbols& symbols = state_->symbols;
    found = state_->kernels.emplace(function, decode(symbols, *symbols.find(mangled_name), state_->target)).first;
  }
  return found->second;
}

}  // namespace warpgauge::emulator
