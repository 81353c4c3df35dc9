#pragma once

// What the machine code of a kernel uses. PTX does not say: only ptxas, or a cubin that it made, knows.

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gpus/occupancy.hpp"

namespace warpgauge {

// The oldest architecture that every supported ptxas compiles for. Older cards borrow its figures.
inline constexpr int oldest_compiled_architecture = 75;

// Nothing if the cubin has no such kernel. A damaged one throws Error.
std::optional<KernelResources> resources_in_cubin(std::string_view cubin, int architecture, std::string_view kernel);

struct AssembledKernel {
  KernelResources resources;                                  // its local bytes hold the stack and the spills
  std::uint32_t spill_store_bytes = 0, spill_load_bytes = 0;  // summed over the instructions in the code
};

// Compiles one kernel for a card, even from PTX that was written for a newer one. Throws Error with ptxas's message.
AssembledKernel assemble(const std::filesystem::path& ptxas, std::string ptx, const std::string& kernel,
                         int compute_capability);

// The same for several kernels of one module, by name. If the deadline passes first, there are none.
std::map<std::string, AssembledKernel> assemble(const std::filesystem::path& ptxas, std::string ptx,
                                                const std::vector<std::string>& kernels, int compute_capability,
                                                std::chrono::steady_clock::time_point deadline);

// Leaves a module's PTX in a run's folder, for whoever started the run. A failure only loses it.
void keep_ptx(const char* run_folder, const std::string& ptx);
std::vector<std::string> kept_ptx(const std::filesystem::path& run_folder);

}  // namespace warpgauge
