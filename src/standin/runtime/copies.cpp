// Copies and fills.

#include "standin/device/work.hpp"
#include "standin/runtime/twins.hpp"

namespace warpgauge::standin {
namespace {

using std::size_t;

template <class Make>
cudaError_t copy_now(const char* name, Make make) {
  return call(name, [&] { issue(make(), nullptr, false); });
}

template <class Make>
cudaError_t copy_on(cudaStream_t stream, const char* name, Make make) {
  return call(name, [&] { issue(make(), stream, true); });
}

Copy make_peer_copy(void* to, int to_device, const void* from, int from_device, size_t bytes) {
  require_device(to_device | from_device);
  return make_copy(to, from, bytes, cudaMemcpyDeviceToDevice);
}

cudaError_t fill(const char* name, const cudaPitchedPtr& array, int value, const cudaExtent& extent,
                 cudaStream_t stream) {
  return call(name, CallKind::fill, [&] {
    const cudaMemsetParams plane{array.ptr, array.pitch,  static_cast<std::uint8_t>(value),
                                 1,         extent.width, extent.height};
    submit(stream, make_fill(plane, extent.depth, array.pitch * array.ysize));
  });
}

}  // namespace

CUDA_API cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy_now(__func__, [&] { return make_copy(to, from, bytes, kind); });
}

CUDA_API cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return copy_on(stream, __func__, [&] { return make_copy(to, from, bytes, kind); });
}

CUDA_API cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                                  size_t height, cudaMemcpyKind kind) {
  return copy_now(__func__, [&] { return make_copy(to, to_pitch, from, from_pitch, width, height, kind); });
}

CUDA_API cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                                       size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_on(stream, __func__, [&] { return make_copy(to, to_pitch, from, from_pitch, width, height, kind); });
}

CUDA_API cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
  return copy_now(__func__, [&] { return make_copy(at(parameters)); });
}

CUDA_API cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
  return copy_on(stream, __func__, [&] { return make_copy(at(parameters)); });
}

CUDA_API cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t bytes) {
  return copy_now(__func__, [&] { return make_peer_copy(to, to_device, from, from_device, bytes); });
}

CUDA_API cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, size_t bytes,
                                         cudaStream_t stream) {
  return copy_on(stream, __func__, [&] { return make_peer_copy(to, to_device, from, from_device, bytes); });
}

CUDA_API cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                                        cudaMemcpyKind kind) {
  return copy_now(__func__, [&] { return make_copy_to_symbol(symbol, from, bytes, offset, kind); });
}

CUDA_API cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                             cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_on(stream, __func__, [&] { return make_copy_to_symbol(symbol, from, bytes, offset, kind); });
}

CUDA_API cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                          cudaMemcpyKind kind) {
  return copy_now(__func__, [&] { return make_copy_from_symbol(to, symbol, bytes, offset, kind); });
}

CUDA_API cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                               cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_on(stream, __func__, [&] { return make_copy_from_symbol(to, symbol, bytes, offset, kind); });
}

CUDA_API cudaError_t cudaMemset(void* pointer, int value, size_t bytes) {
  return fill(__func__, {pointer, bytes}, value, {bytes, 1, 1}, nullptr);
}

CUDA_API cudaError_t cudaMemsetAsync(void* pointer, int value, size_t bytes, cudaStream_t stream) {
  return fill(__func__, {pointer, bytes}, value, {bytes, 1, 1}, stream);
}

CUDA_API cudaError_t cudaMemset2D(void* pointer, size_t pitch, int value, size_t width, size_t height) {
  return fill(__func__, {pointer, pitch}, value, {width, height, 1}, nullptr);
}

CUDA_API cudaError_t cudaMemset2DAsync(void* pointer, size_t pitch, int value, size_t width, size_t height,
                                       cudaStream_t stream) {
  return fill(__func__, {pointer, pitch}, value, {width, height, 1}, stream);
}

CUDA_API cudaError_t cudaMemset3D(cudaPitchedPtr array, int value, cudaExtent extent) {
  return fill(__func__, array, value, extent, nullptr);
}

CUDA_API cudaError_t cudaMemset3DAsync(cudaPitchedPtr array, int value, cudaExtent extent, cudaStream_t stream) {
  return fill(__func__, array, value, extent, stream);
}

// Headers call this for any type, with or without a texture to follow.
CUDA_API cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

PER_THREAD_TWIN(cudaMemcpy2DAsync_ptsz, cudaMemcpy2DAsync)
PER_THREAD_TWIN(cudaMemcpy2D_ptds, cudaMemcpy2D)
PER_THREAD_TWIN(cudaMemcpy3DAsync_ptsz, cudaMemcpy3DAsync)
PER_THREAD_TWIN(cudaMemcpy3D_ptds, cudaMemcpy3D)
PER_THREAD_TWIN(cudaMemcpyAsync_ptsz, cudaMemcpyAsync)
PER_THREAD_TWIN(cudaMemcpyFromSymbolAsync_ptsz, cudaMemcpyFromSymbolAsync)
PER_THREAD_TWIN(cudaMemcpyFromSymbol_ptds, cudaMemcpyFromSymbol)
PER_THREAD_TWIN(cudaMemcpyToSymbolAsync_ptsz, cudaMemcpyToSymbolAsync)
PER_THREAD_TWIN(cudaMemcpyToSymbol_ptds, cudaMemcpyToSymbol)
PER_THREAD_TWIN(cudaMemcpy_ptds, cudaMemcpy)
PER_THREAD_TWIN(cudaMemset2DAsync_ptsz, cudaMemset2DAsync)
PER_THREAD_TWIN(cudaMemset2D_ptds, cudaMemset2D)
PER_THREAD_TWIN(cudaMemset3DAsync_ptsz, cudaMemset3DAsync)
PER_THREAD_TWIN(cudaMemset3D_ptds, cudaMemset3D)
PER_THREAD_TWIN(cudaMemsetAsync_ptsz, cudaMemsetAsync)
PER_THREAD_TWIN(cudaMemset_ptds, cudaMemset)

}  // namespace warpgauge::standin
