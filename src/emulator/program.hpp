#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/device.hpp"
#include "ptx/module.hpp"

namespace warpgauge::emulator {

// Numbers the instructions of a kernel and of all that it may call: the kernel's own first, each function's in order.
using InstructionId = std::uint32_t;

struct InstructionSite {
  const ptx::Module* module = nullptr;
  const ptx::Function* function = nullptr;
  const ptx::Instruction* instruction = nullptr;
};

struct Code;

// A kernel decoded for execution. It lives as long as its Program.
struct Kernel {
  const ptx::Module* module = nullptr;
  const ptx::Function* function = nullptr;    // name, parameters, launch bounds
  std::vector<InstructionSite> instructions;  // by InstructionId
  std::uint32_t static_shared_bytes = 0;      // with those of the functions that it calls
  std::uint32_t local_bytes = 0;              // a thread's, in the kernel's own frame
  std::shared_ptr<const Code> code;
};

// A .global or .const variable after linking.
struct PlacedVariable {
  const ptx::Module* module = nullptr;
  const ptx::Variable* variable = nullptr;
  Address address = 0;
};

// The vector instructions that execute the lanes.
enum class VectorTarget : std::uint8_t { baseline, avx2, avx512 };
std::vector<VectorTarget> supported_targets();  // by this CPU, the best last

// Modules linked together. Safe to use from several threads.
class Program {
 public:
  // Called once for each .global and .const variable that the program defines, to give its address.
  using Placer = std::function<Address(const ptx::Module&, const ptx::Variable&)>;

  // A symbol that no module defines stops only the kernels that reach it.
  Program(std::vector<ptx::Module> modules, const Placer& place, VectorTarget target = supported_targets().back());
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  std::span<const ptx::Module> modules() const;
  std::span<const PlacedVariable> variables() const;
  const PlacedVariable* find_variable(std::string_view name) const;
  const ptx::Function* find_kernel(std::string_view mangled_name) const;  // without decoding it

  // Gives every variable at or above that address its initial value, zeros included.
  void write_initial_values(DeviceMemory& memory, Address from = 0) const;

  // Decodes at the first call. Throws Error if there is no such kernel or its declarations make no sense.
  const Kernel& kernel(std::string_view mangled_name) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warpgauge::emulator
