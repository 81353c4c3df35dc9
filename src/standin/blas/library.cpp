// Handles, operands, and cuBLAS's own copies.

#include "standin/blas/library.hpp"

#include <fmt/core.h>

#include <cstdlib>

namespace warpgauge::standin {
namespace {

constexpr int blas_version = 130000;

Handles<BlasHandle, Blas>& handles() {
  static auto& all = *new Handles<BlasHandle, Blas>;
  return all;
}

Status status_of(cudaError_t error) {
  switch (error) {
    case cudaSuccess: return Status::success;
    case cudaErrorInitializationError: return Status::not_initialized;
    case cudaErrorMemoryAllocation: return Status::allocation_failed;
    case cudaErrorInvalidValue:
    case cudaErrorInvalidPitchValue: return Status::invalid_value;
    case cudaErrorNotSupported: return Status::not_supported;
    default: return Status::execution_failed;
  }
}

std::pair<const char*, const char*> name_and_meaning(Status status) {
  switch (status) {
    case Status::success: return {"CUBLAS_STATUS_SUCCESS", "success"};
    case Status::not_initialized: return {"CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"};
    case Status::allocation_failed: return {"CUBLAS_STATUS_ALLOC_FAILED", "the resource allocation failed"};
    case Status::invalid_value: return {"CUBLAS_STATUS_INVALID_VALUE", "a parameter has an unsupported value"};
    case Status::execution_failed: return {"CUBLAS_STATUS_EXECUTION_FAILED", "the GPU program failed to execute"};
    case Status::not_supported: return {"CUBLAS_STATUS_NOT_SUPPORTED", "the functionality is not supported"};
  }
  return {"<unknown>", "<unknown>"};
}

// The library exports cublasSgemm_v2 for what its users write as cublasSgemm.
const char* as_written(const char* name) {
  static auto& names = *new std::map<const char*, std::string>;
  const std::string_view exported = name;
  return names.try_emplace(name, exported.substr(0, exported.find("_v2"))).first->second.c_str();
}

std::int64_t covered_size(cudaDataType type) {
  if (size_of(type) == 0) stop_uncovered(current_call().name, " for complex numbers and 8-bit floats");
  return static_cast<std::int64_t>(size_of(type));
}

// `count` pieces of `length` elements, whose starts lie a step apart. With no stream, the host waits.
Status copy_pieces(const char* name, int length, int count, int element_bytes, const void* from, int from_step,
                   void* to, int to_step, cudaMemcpyKind kind, std::optional<cudaStream_t> stream = std::nullopt) {
  return blas_call(name, CallKind::copy, [&] {
    require(length >= 0 && count >= 0 && element_bytes > 0 && from_step > 0 && to_step > 0);
    const auto bytes = [&](int elements) { return static_cast<std::size_t>(elements) * element_bytes; };
    const Copy copy = from_step == length && to_step == length
                          ? make_copy(to, from, bytes(length) * count, kind)
                          : make_copy(to, bytes(to_step), from, bytes(from_step), bytes(length), count, kind);
    issue(copy, stream.value_or(nullptr), stream.has_value());
  });
}

}  // namespace

Blas& blas_of(BlasHandle handle) {
  require(handles().contains(handle), cudaErrorInitializationError);
  return handles()[handle];
}

Status blas_call(const char* name, CallKind kind, Body body) {
  prepare(name, [&] { name = as_written(name); });
  return status_of(call(name, kind, body, [](cudaError_t error) { return name_and_meaning(status_of(error)).first; }));
}

Scalar::Scalar(const Blas& blas, const void* pointer, cudaDataType type) {
  require(pointer != nullptr);
  const Matrix one = vector_at(pointer, type, 1, 1);
  if (blas.pointer_mode == PointerMode::device) {
    on_device_ = one;
  } else {
    require(!is_device_address(address_of(pointer)));
    value_ = one.get(0);
  }
}

double Scalar::get() const { return on_device_.first == nullptr ? value_ : located(on_device_, "a factor").get(0); }

Matrix matrix_at(const void* pointer, cudaDataType type, Operation operation, int rows, int columns, int leading) {
  require(operation >= Operation::plain && operation <= Operation::conjugated);
  if (operation != Operation::plain)
    return matrix_at(pointer, type, Operation::plain, columns, rows, leading).transposed();
  require(rows >= 0 && columns >= 0 && leading >= std::max(rows, 1));
  const std::int64_t size = covered_size(type);
  return {static_cast<std::byte*>(const_cast<void*>(pointer)), type, rows, columns, size, size * leading};
}

// With a negative increment, the first element is the one at the highest address.
Matrix vector_at(const void* pointer, cudaDataType type, int count, int increment) {
  const std::int64_t rows = std::max(count, 0), step = covered_size(type) * increment;
  const Address first = address_of(pointer) - std::min<std::int64_t>(step, 0) * std::max<std::int64_t>(rows - 1, 0);
  return {static_cast<std::byte*>(pointer_to(first)), type, rows, 1, step, 0};
}

Matrix located(Matrix operand, const char* name) {
  if (operand.rows == 0 || operand.columns == 0) return operand;
  const std::int64_t down = (operand.rows - 1) * operand.row_step, across = (operand.columns - 1) * operand.column_step;
  const std::int64_t before = -std::min<std::int64_t>(down, 0) - std::min<std::int64_t>(across, 0);
  const std::uint64_t span = std::abs(down) + std::abs(across) + size_of(operand.type);
  const Address lowest = address_of(operand.first) - before;
  if (std::byte* host = device().memory.locate(lowest, span)) {
    operand.first = host + before;
    return operand;
  }
  const Allocation* holder = device().memory.holding(lowest);
  throw OutOfBounds{holder == nullptr
                        ? fmt::format("It was given {} at {:#x}, which is in no allocation of CUDA's.", name, lowest)
                        : fmt::format("It needs {} bytes for {}, whose allocation ends after {}.", format_count(span),
                                      name, format_count(holder->address + holder->size - lowest))};
}

void submit(const Blas& blas, double flops, Precision precision, double read_bytes, double written_bytes,
            std::function<void()> compute) {
  current_call().event.kernel = current_call().event.name;
  submit(blas.stream,
         LibraryCall{current_call().name, flops, precision, read_bytes, written_bytes, std::move(compute)});
}

CUDA_API const char* cublasGetStatusName(Status status) { return name_and_meaning(status).first; }
CUDA_API const char* cublasGetStatusString(Status status) { return name_and_meaning(status).second; }
CUDA_API std::size_t cublasGetCudartVersion() { return cuda_version; }

CUDA_API Status cublasCreate_v2(BlasHandle* handle) {
  return blas_call(__func__, CallKind::other, [&] { at(handle) = handles().add({}); });
}

CUDA_API Status cublasDestroy_v2(BlasHandle handle) {
  return blas_call(__func__, CallKind::wait, [&] {
    blas_of(handle);
    handles().remove(handle);
    wait_until(device().timeline.all_done);
  });
}

CUDA_API Status cublasGetVersion_v2(BlasHandle /*handle*/, int* version) {
  return blas_call(__func__, CallKind::other, [&] { at(version) = blas_version; });
}

CUDA_API Status cublasSetWorkspace_v2(BlasHandle handle, void* /*workspace*/, std::size_t /*bytes*/) {
  return blas_call(__func__, CallKind::other, [&] { blas_of(handle); });
}

#define SETTING(name, member)                                                                 \
  CUDA_API Status cublasSet##name(BlasHandle handle, decltype(Blas::member) value) {          \
    return blas_call(__func__, CallKind::other, [&] { blas_of(handle).member = value; });     \
  }                                                                                           \
  CUDA_API Status cublasGet##name(BlasHandle handle, decltype(Blas::member)* value) {         \
    return blas_call(__func__, CallKind::other, [&] { at(value) = blas_of(handle).member; }); \
  }
SETTING(Stream_v2, stream)
SETTING(PointerMode_v2, pointer_mode)
SETTING(MathMode, math_mode)
SETTING(AtomicsMode, atomics_mode)

#define COPIES(verb, kind)                                                                                            \
  CUDA_API Status cublas##verb##Vector(int count, int size, const void* from, int from_step, void* to, int to_step) { \
    return copy_pieces(__func__, 1, count, size, from, from_step, to, to_step, kind);                                 \
  }                                                                                                                   \
  CUDA_API Status cublas##verb##VectorAsync(int count, int size, const void* from, int from_step, void* to,           \
                                            int to_step, cudaStream_t stream) {                                       \
    return copy_pieces(__func__, 1, count, size, from, from_step, to, to_step, kind, stream);                         \
  }                                                                                                                   \
  CUDA_API Status cublas##verb##Matrix(int rows, int columns, int size, const void* from, int from_step, void* to,    \
                                       int to_step) {                                                                 \
    return copy_pieces(__func__, rows, columns, size, from, from_step, to, to_step, kind);                            \
  }                                                                                                                   \
  CUDA_API Status cublas##verb##MatrixAsync(int rows, int columns, int size, const void* from, int from_step,         \
                                            void* to, int to_step, cudaStream_t stream) {                             \
    return copy_pieces(__func__, rows, columns, size, from, from_step, to, to_step, kind, stream);                    \
  }
COPIES(Set, cudaMemcpyHostToDevice)
COPIES(Get, cudaMemcpyDeviceToHost)

}  // namespace warpgauge::standin
