#pragma once

// Every entry point runs its body through call() or query(): one at a time, with the program's clocks standing still,
// and with no exception getting out.

#include <driver_types.h>

#include <optional>
#include <string>

#include "probe/probe.hpp"

// The entry points have CUDA 13's signatures. No header declares them, so that CUDA 12's headers can build them too.
#define CUDA_API extern "C" [[gnu::visibility("default")]]

namespace warpgauge::standin {

using events::CallKind;

// Thrown to make the call return this error, as CUDA would. Any other exception stops the run.
struct Refusal {
  cudaError_t error;
};

inline void require(bool condition, cudaError_t error = cudaErrorInvalidValue) {
  if (!condition) throw Refusal{error};
}

// What one of the program's pointers points to.
template <class Value>
Value& at(Value* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

template <class Value, class Source>
void set_if_wanted(Value* pointer, Source value) {
  if (pointer != nullptr) *pointer = value;
}

// Refers to a lambda, which std::function would copy to the heap on every call.
class Body {
 public:
  template <class Lambda>
  Body(const Lambda& lambda)
      : lambda_(&lambda), run_([](const void* self) { (*static_cast<const Lambda*>(self))(); }) {}
  void operator()() const { run_(lambda_); }

 private:
  const void* lambda_;
  void (*run_)(const void*);
};

// The call in progress. Its body fills in what it knows of the event that will be sent, for success or for failure.
struct Call {
  const char* name = "";
  events::Call event{};
  events::Failure failure{};
  std::optional<probe::Pause> pause;
};
Call& current_call();

// A library's name for one of the runtime's errors. A call that has one leaves the runtime's last error alone.
using ErrorNamer = const char* (*)(cudaError_t);

// A call that needs the context, costs the host time, and goes into the record.
cudaError_t call(const char* name, CallKind kind, Body body, ErrorNamer namer = nullptr);
inline cudaError_t call(const char* name, Body body) { return call(name, CallKind::other, body); }

// A call that only answers a question.
cudaError_t query(const char* name, Body body);

// Runs before the program has touched CUDA, and so leaves no trace.
void prepare(const char* name, Body body);

cudaError_t& last_error();  // of this thread
const char* error_name(cudaError_t error);

// Tells the user something, once.
void note(const std::string& sentence, events::Note::Effect effect = events::Note::Effect::none);

// Ends the process if the user has pressed Ctrl-C.
void end_if_interrupted();

// Ends the run at a call that the stand-in cannot serve, or at one `use` of it: " with clusters".
[[noreturn]] void stop_uncovered(const char* name, const char* use);

}  // namespace warpgauge::standin
