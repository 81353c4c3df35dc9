#pragma once

// Further names of an entry point, with no need to repeat its parameters.

#include "standin/device/timeline.hpp"

namespace warpgauge::standin {

template <auto function, class... Parameters>
cudaError_t with_per_thread_stream(Parameters... arguments) {
  default_stream_is_per_thread = true;
  const cudaError_t error = function(arguments...);
  default_stream_is_per_thread = false;
  return error;
}

}  // namespace warpgauge::standin

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SECOND_NAME(name, function) CUDA_API decltype(function) name [[gnu::alias(#function)]];

// What code built with `--default-stream per-thread` calls instead. The loader asks the resolver for its address.
#define PER_THREAD_TWIN(name, function)                                                        \
  extern "C" decltype(&function) resolve_##name() { return with_per_thread_stream<function>; } \
  CUDA_API decltype(function) name [[gnu::ifunc("resolve_" #name)]];
// NOLINTEND(bugprone-macro-parentheses)
