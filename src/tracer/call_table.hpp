#pragma once

// Which CUDA calls are traced, and as what. They are told by name, so calls newer than our headers are traced too.

#include <string>

#include "events/events.hpp"
#include "tracer/libraries.hpp"

namespace warpgauge::tracer {

// A call in progress, as CUPTI shows it.
struct Arguments {
  const CUpti_CallbackData& data;
  bool per_thread_stream;  // stream 0 means the thread's own

  template <class Parameters>
  const Parameters& as() const {
    return *static_cast<const Parameters*>(data.functionParams);
  }
  CUstream stream(CUstream given) const { return given == nullptr && per_thread_stream ? CU_STREAM_PER_THREAD : given; }
  int status() const { return *static_cast<const int*>(data.functionReturnValue); }
};

// What is known of the program's outermost call. The driver calls that the runtime makes for it fill in the details.
struct OpenCall {
  events::Call call;
  std::optional<FailedLaunch> failed_launch;
  bool milestone;  // the kernel's launch number 1, 2, 4, 8...: worth a closer look
};

using Hook = void (*)(const Arguments&, OpenCall&);

struct TracedCall {
  std::string name;  // "" if the call is not traced
  events::CallKind kind = events::CallKind::other;
  bool per_thread_stream = false;
  bool silent = false;  // only its hooks matter
  Hook before = nullptr, after = nullptr;
};

TracedCall describe_call(CUpti_CallbackDomain domain, std::string_view cupti_name);

}  // namespace warpgauge::tracer
