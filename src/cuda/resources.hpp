#pragma once

// What the driver hands out in the current context, and takes back when it goes out of scope.

#include <memory>

#include "cuda/driver.hpp"

namespace warpgauge::cuda {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

// Both are filled with zeros. Kernels can use pinned memory at the same address.
Owned<void> device_memory(std::size_t bytes);
Owned<void> pinned_memory(std::size_t bytes);

Owned<CUstream_st> make_stream();
Owned<CUevent_st> make_event();

struct Kernel {
  CUfunction function;
  unsigned blocks, threads;

  // The arguments must have exactly the sizes of the kernel's parameters.
  template <class... Arguments>
  void operator()(CUstream stream, Arguments... arguments) const {
    std::array<void*, sizeof...(Arguments) + 1> pointers = {static_cast<void*>(&arguments)...};
    WARPGAUGE_CALL(cuLaunchKernel, function, blocks, 1, 1, threads, 1, 1, 0, stream, pointers.data(), nullptr);
  }
};

// Code that stays loaded until the process ends, for any context.
class Kernels {
 public:
  explicit Kernels(const void* fat_binary);

  Kernel get(const char* name, unsigned blocks = 1, unsigned threads = 1) const;

 private:
  CUlibrary library_ = nullptr;
};

}  // namespace warpgauge::cuda
