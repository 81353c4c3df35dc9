#pragma once

// The code that each kernel handle came from.

#include <memory>
#include <string>

#include "tracer/call_table.hpp"

namespace warpgauge::tracer {

struct Image {
  std::uint64_t id = 0;
  CUlibrary library = nullptr;  // one of these two is set
  CUmodule module = nullptr;
  const void* wrapper = nullptr;  // nvcc's, which lasts as long as the module
  std::string copy;               // of code that came from anywhere else, if it may hold PTX

  // PTX text, or fat binary containers one after another.
  std::string code() const;

  // Where a __device__ or __constant__ variable lies; 0 if the driver knows none of that name.
  CUdeviceptr address_of(const std::string& variable) const;
};

// Of a CUkernel or a CUfunction; nullptr if it was loaded in a way that the tracer does not see.
std::shared_ptr<const Image> image_of(const void* handle);

void library_loaded(const Arguments& arguments, OpenCall& open);
void module_loaded(const Arguments& arguments, OpenCall& open);
void handle_derived(const Arguments& arguments, OpenCall& open);

// Tells the parent which kernels of this machine code were compiled with -G.
void note_debug_kernels(const CUpti_ModuleResourceData& module);

}  // namespace warpgauge::tracer
