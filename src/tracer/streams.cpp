#include "tracer/streams.hpp"

#include <mutex>
#include <set>

#include "tracer/own_work.hpp"

namespace warpgauge::tracer {
namespace {

struct Streams {
  std::mutex mutex;  // held while they are queried, so that none is destroyed and no capture begins meanwhile
  std::set<CUstream> used;
  std::atomic<int> captures = 0;
};

}  // namespace

void note_stream(CUstream stream) {
  auto& streams = lasting<Streams>();
  const std::lock_guard guard(streams.mutex);
  streams.used.insert(stream);
}

void forget_streams() {
  auto& streams = lasting<Streams>();
  const std::lock_guard guard(streams.mutex);
  streams.used.clear();
}

bool is_capturing(CUstream stream) {
  if (lasting<Streams>().captures == 0 || stream == nullptr || stream == CU_STREAM_LEGACY) return false;
  const OwnCalls own;
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  driver().cuStreamIsCapturing(stream, &status);
  return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

bool gpu_is_idle() {
  auto& streams = lasting<Streams>();
  const OwnCalls own;
  const std::lock_guard guard(streams.mutex);
  const auto busy = [](CUstream stream) { return driver().cuStreamQuery(stream) == CUDA_ERROR_NOT_READY; };
  return streams.captures == 0 && std::ranges::none_of(streams.used, busy);
}

void capture_begins(const Arguments& /*arguments*/, OpenCall& /*open*/) {
  auto& streams = lasting<Streams>();
  const std::lock_guard guard(streams.mutex);
  ++streams.captures;
}

void capture_begun(const Arguments& arguments, OpenCall& /*open*/) {
  if (arguments.status() != CUDA_SUCCESS) --lasting<Streams>().captures;
}

// Ending an invalidated capture fails, and still ends it.
void capture_ended(const Arguments& arguments, OpenCall& /*open*/) {
  const int status = arguments.status();
  if (status == CUDA_SUCCESS || status == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
      status == CUDA_ERROR_STREAM_CAPTURE_UNJOINED) {
    --lasting<Streams>().captures;
  }
}

void stream_destroyed(const Arguments& arguments, OpenCall& /*open*/) {
  auto& streams = lasting<Streams>();
  const std::lock_guard guard(streams.mutex);
  streams.used.erase(arguments.as<CUstream>());
}

}  // namespace warpgauge::tracer
