// Streams and events.

#include <algorithm>

#include "standin/device/graph.hpp"
#include "standin/runtime/twins.hpp"

namespace warpgauge::standin {
namespace {

constexpr int greatest_priority = -5;

Timeline& timeline() { return device().timeline; }

cudaError_t create_stream(const char* name, cudaStream_t* stream, unsigned flags, int priority) {
  return call(name, [&] {
    require(flags <= cudaStreamNonBlocking);
    at(stream) = timeline().add_stream(flags, std::clamp(priority, greatest_priority, 0));
  });
}

cudaError_t create_event(const char* name, cudaEvent_t* event, unsigned flags) {
  return call(name, [&] { at(event) = timeline().events.add({flags}); });
}

cudaError_t record(const char* name, cudaEvent_t handle, cudaStream_t stream, unsigned flags) {
  return call(name, [&] {
    Event& event = timeline().events[handle];
    const Frontier& frontier = timeline().stream(stream).frontier;
    if (!capturing(frontier) || flags == cudaEventRecordExternal) return submit(stream, RecordEvent{handle});
    event.frontier = frontier;
    event.time.reset();
  });
}

const Event& uncaptured(cudaEvent_t handle) {
  const Event& event = timeline().events[handle];
  refuse_if_capturing(event.frontier, cudaErrorCapturedEvent);
  return event;
}

// Work that is still running is no failure, and does not become the last error.
template <class End>
cudaError_t poll(const char* name, CallKind kind, End end) {
  bool ready = false;
  const cudaError_t error = call(name, kind, [&] {
    ready = end() <= probe::now();
    if (ready) device().flush_output();
    device().check_health();
  });
  return error != cudaSuccess || ready ? error : cudaErrorNotReady;
}

using CallbackFunction = void (*)(cudaStream_t, cudaError_t, void*);

struct Callback {
  CallbackFunction function;
  cudaStream_t stream;
  void* data;

  static void run(void* self) {
    const auto* callback = static_cast<Callback*>(self);
    callback->function(callback->stream, cudaSuccess, callback->data);
  }
};

}  // namespace

CUDA_API cudaError_t cudaStreamCreate(cudaStream_t* stream) { return create_stream(__func__, stream, 0, 0); }

CUDA_API cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return create_stream(__func__, stream, flags, 0);
}

CUDA_API cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return create_stream(__func__, stream, flags, priority);
}

CUDA_API cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return call(__func__, [&] { timeline().streams.remove(stream); });
}

CUDA_API cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return call(__func__, [&] {
    set_if_wanted(least, 0);
    set_if_wanted(greatest, greatest_priority);
  });
}

CUDA_API cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return query(__func__, [&] { at(priority) = timeline().stream(stream).priority; });
}

CUDA_API cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return query(__func__, [&] { at(flags) = timeline().stream(stream).flags; });
}

CUDA_API cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return query(__func__, [&] { at(id) = timeline().stream(stream).id; });
}

CUDA_API cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* number) {
  return query(__func__, [&] {
    timeline().stream(stream);
    at(number) = 0;
  });
}

CUDA_API cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                            const cudaLaunchAttributeValue* value) {
  return call(__func__, [&] { timeline().stream(stream).attributes[attribute] = at(value); });
}

CUDA_API cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                            cudaLaunchAttributeValue* value) {
  return call(__func__, [&] { at(value) = timeline().stream(stream).attributes[attribute]; });
}

CUDA_API cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return call(__func__, [&] { timeline().stream(to).attributes = timeline().stream(from).attributes; });
}

CUDA_API cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return call(__func__, CallKind::wait, [&] { synchronize(stream); });
}

CUDA_API cudaError_t cudaStreamQuery(cudaStream_t handle) {
  return poll(__func__, CallKind::other, [&] {
    const Stream& stream = timeline().stream(handle);
    refuse_if_capturing(stream.frontier, cudaErrorStreamCaptureUnsupported);
    return &stream == &timeline().legacy ? timeline().done(stream) : stream.done;
  });
}

CUDA_API cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t event, unsigned flags) {
  return call(__func__, [&] {
    Stream& stream = timeline().stream(handle);
    const Event& awaited = timeline().events[event];
    if (capturing(awaited.frontier)) return join_capture(stream, awaited.frontier);
    if (flags != cudaEventWaitExternal) {
      if (!awaited.time) return;
      refuse_if_capturing(stream.frontier, cudaErrorStreamCaptureIsolation);
    }
    submit(handle, WaitForEvent{event});
  });
}

CUDA_API cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return call(__func__, [&] {
    require(function != nullptr);
    submit(stream, cudaHostNodeParams{function, data});
  });
}

CUDA_API cudaError_t cudaStreamAddCallback(cudaStream_t stream, CallbackFunction function, void* data, unsigned flags) {
  return call(__func__, [&] {
    require(function != nullptr && flags == 0);
    refuse_if_capturing(timeline().stream(stream).frontier, cudaErrorStreamCaptureUnsupported);
    Callback callback{function, stream, data};
    submit(stream, cudaHostNodeParams{Callback::run, &callback});
  });
}

CUDA_API cudaError_t cudaEventCreate(cudaEvent_t* event) { return create_event(__func__, event, 0); }

CUDA_API cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return create_event(__func__, event, flags);
}

CUDA_API cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return call(__func__, [&] { timeline().events.remove(event); });
}

CUDA_API cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return record(__func__, event, stream, 0);
}

CUDA_API cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return record(__func__, event, stream, flags);
}

CUDA_API cudaError_t cudaEventQuery(cudaEvent_t event) {
  return poll(__func__, CallKind::other, [&] { return uncaptured(event).time.value_or(0); });
}

CUDA_API cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return call(__func__, CallKind::wait, [&] { wait_until(uncaptured(event).time.value_or(0)); });
}

CUDA_API cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  return poll(__func__, CallKind::event_time, [&] {
    const Event &first = uncaptured(start), &last = uncaptured(stop);
    const bool timed = ((first.flags | last.flags) & cudaEventDisableTiming) == 0;
    require(first.time && last.time && timed, cudaErrorInvalidResourceHandle);
    const Nanoseconds both = std::max(*first.time, *last.time);
    if (both <= probe::now()) at(milliseconds) = static_cast<float>(to_seconds(*last.time - *first.time) * 1e3);
    return both;
  });
}

PER_THREAD_TWIN(cudaEventRecordWithFlags_ptsz, cudaEventRecordWithFlags)
PER_THREAD_TWIN(cudaEventRecord_ptsz, cudaEventRecord)
PER_THREAD_TWIN(cudaLaunchHostFunc_ptsz, cudaLaunchHostFunc)
PER_THREAD_TWIN(cudaStreamAddCallback_ptsz, cudaStreamAddCallback)
PER_THREAD_TWIN(cudaStreamCopyAttributes_ptsz, cudaStreamCopyAttributes)
PER_THREAD_TWIN(cudaStreamGetAttribute_ptsz, cudaStreamGetAttribute)
PER_THREAD_TWIN(cudaStreamGetDevice_ptsz, cudaStreamGetDevice)
PER_THREAD_TWIN(cudaStreamGetFlags_ptsz, cudaStreamGetFlags)
PER_THREAD_TWIN(cudaStreamGetId_ptsz, cudaStreamGetId)
PER_THREAD_TWIN(cudaStreamGetPriority_ptsz, cudaStreamGetPriority)
PER_THREAD_TWIN(cudaStreamQuery_ptsz, cudaStreamQuery)
PER_THREAD_TWIN(cudaStreamSetAttribute_ptsz, cudaStreamSetAttribute)
PER_THREAD_TWIN(cudaStreamSynchronize_ptsz, cudaStreamSynchronize)
PER_THREAD_TWIN(cudaStreamWaitEvent_ptsz, cudaStreamWaitEvent)
SECOND_NAME(cudaEventElapsedTime_v2, cudaEventElapsedTime)

}  // namespace warpgauge::standin
