// Copies and fills of boxes: rows within planes, of which a plain copy has one.

#include <cstring>

#include "model/host_costs.hpp"
#include "standin/device/graph.hpp"
#include "standin/device/modules.hpp"

namespace warpgauge::standin {
namespace {

// A pageable copy to the device of up to this size goes along with the command, and the host does not wait for it.
constexpr std::uint64_t largest_inline_copy = 64 << 10;
constexpr int first_with_two_copy_engines = 30;

// One side of a copy, or the target of a fill.
struct Box {
  Address first;
  std::size_t pitch, plane_pitch;
  cudaExtent extent;

  std::uint64_t span() const {
    const auto wide = static_cast<__uint128_t>(extent.depth - 1) * plane_pitch +
                      static_cast<__uint128_t>(extent.height - 1) * pitch + extent.width;
    require(wide <= INT64_MAX);
    return static_cast<std::uint64_t>(wide);
  }

  MemoryKind kind() const {
    const Allocation* allocation = device().memory.holding(first);
    return allocation == nullptr ? MemoryKind::pageable : allocation->kind;
  }

  std::byte* host() const {
    if (std::byte* known = device().memory.locate(first, span())) return known;
    require(kind() == MemoryKind::pageable && first != 0 && !is_device_address(first));
    return static_cast<std::byte*>(pointer_to(first));
  }

  std::size_t row_offset(std::size_t row) const {
    return row / extent.height * plane_pitch + row % extent.height * pitch;
  }
  std::size_t rows() const { return extent.height * extent.depth; }
  bool empty() const { return extent.width == 0 || extent.height == 0 || extent.depth == 0; }
};

Box box_of(const cudaPitchedPtr& array, const cudaPos& corner, const cudaExtent& extent) {
  const std::size_t plane_pitch = array.pitch * array.ysize;
  const std::size_t offset = corner.z * plane_pitch + corner.y * array.pitch + corner.x;
  return {address_of(array.ptr) + offset, array.pitch, plane_pitch, extent};
}

Box source_of(const cudaMemcpy3DParms& copy) { return box_of(copy.srcPtr, copy.srcPos, copy.extent); }
Box target_of(const cudaMemcpy3DParms& copy) { return box_of(copy.dstPtr, copy.dstPos, copy.extent); }

Box target_of(const Fill& fill) {
  const cudaMemsetParams& plane = fill.plane;
  return {address_of(plane.dst), plane.pitch, fill.plane_pitch,
          cudaExtent{plane.width * plane.elementSize, plane.height, fill.planes}};
}

// Whether this side is on the card. The address decides, except for managed memory, which can be either.
bool check_side(const Box& box, bool said_to_be_on_device, bool said_to_be_on_host) {
  require(box.rows() == 1 || box.extent.width <= box.pitch, cudaErrorInvalidPitchValue);
  box.host();
  require(!said_to_be_on_device || box.kind() != MemoryKind::pageable);
  return box.kind() == MemoryKind::device || (box.kind() == MemoryKind::managed && !said_to_be_on_host);
}

void* inside_variable(const void* symbol, std::size_t offset, std::size_t bytes) {
  const Allocation& variable = find_variable(symbol);
  require(offset <= variable.size && variable.holds(variable.address + offset, bytes));
  return pointer_to(variable.address + offset);
}

Engine& engine_for(Direction direction) {
  Timeline& timeline = device().timeline;
  if (direction == Direction::on_device || direction == Direction::fill) return timeline.multiprocessors;
  const bool has_two = device().compute_capability() >= first_with_two_copy_engines;
  return direction == Direction::to_host && has_two ? timeline.to_host : timeline.to_device;
}

Nanoseconds schedule(Direction direction, MemoryKind memory, std::uint64_t bytes, const Slot& slot) {
  const Nanoseconds length = to_nanoseconds(copy_seconds(device().gpu, direction, memory, static_cast<double>(bytes)));
  const Nanoseconds start = engine_for(direction).reserve(slot.earliest(), length);
  probe::send(events::Copy{slot.execution(start, length), bytes, direction, memory});
  return start + length;
}

bool host_waits(const Copy& copy, bool asynchronous) {
  if (copy.direction == Direction::on_device) return false;
  if (copy.memory != MemoryKind::pageable) return !asynchronous;
  return copy.direction != Direction::to_device || copy.bytes() > largest_inline_copy;
}

void fill_row(std::byte* row, std::size_t bytes, const cudaMemsetParams& plane, MemoryKind kind) {
  if (plane.value == 0 && kind == MemoryKind::device) return clear_lazily(row, bytes);
  if (plane.elementSize == 1) {
    std::memset(row, static_cast<int>(plane.value), bytes);
    return;
  }
  for (std::size_t at = 0; at < bytes; at += plane.elementSize) std::memcpy(row + at, &plane.value, plane.elementSize);
}

}  // namespace

Copy make_copy(const cudaMemcpy3DParms& parameters) {
  const cudaMemcpyKind kind = parameters.kind;
  require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  require(parameters.srcArray == nullptr && parameters.dstArray == nullptr, cudaErrorInvalidResourceHandle);
  const Box source = source_of(parameters), target = target_of(parameters);
  if (source.empty()) return {parameters, Direction::on_device, MemoryKind::device};

  const bool both = kind == cudaMemcpyDeviceToDevice, neither = kind == cudaMemcpyHostToHost;
  const bool up = kind == cudaMemcpyHostToDevice, down = kind == cudaMemcpyDeviceToHost;
  const bool from_device = check_side(source, both || down, neither || up);
  const bool to_device = check_side(target, both || up, neither || down);
  if (from_device && to_device) return {parameters, Direction::on_device, MemoryKind::device};
  if (from_device) return {parameters, Direction::to_host, target.kind()};
  if (to_device) return {parameters, Direction::to_device, source.kind()};
  return {parameters, Direction::on_host, MemoryKind::pageable};
}

Copy make_copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return make_copy(to, bytes, from, bytes, bytes, 1, kind);
}

Copy make_copy(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, std::size_t width,
               std::size_t height, cudaMemcpyKind kind) {
  return make_copy({.srcPtr = {const_cast<void*>(from), from_pitch, width, height},
                    .dstPtr = {to, to_pitch, width, height},
                    .extent = {width, height, 1},
                    .kind = kind});
}

Copy make_copy_to_symbol(const void* symbol, const void* from, std::size_t bytes, std::size_t offset,
                         cudaMemcpyKind kind) {
  require(kind != cudaMemcpyDeviceToHost && kind != cudaMemcpyHostToHost, cudaErrorInvalidMemcpyDirection);
  return make_copy(inside_variable(symbol, offset, bytes), from, bytes, kind);
}

Copy make_copy_from_symbol(void* to, const void* symbol, std::size_t bytes, std::size_t offset, cudaMemcpyKind kind) {
  require(kind != cudaMemcpyHostToDevice && kind != cudaMemcpyHostToHost, cudaErrorInvalidMemcpyDirection);
  return make_copy(to, inside_variable(symbol, offset, bytes), bytes, kind);
}

Nanoseconds perform(const Copy& copy, const Slot& slot) {
  const Box source = source_of(copy.parameters), target = target_of(copy.parameters);
  if (source.empty()) return slot.after;
  const std::byte* from = source.host();
  std::byte* to = target.host();
  for (std::size_t row = 0; row < source.rows(); ++row) {
    std::memmove(to + target.row_offset(row), from + source.row_offset(row), source.extent.width);
  }
  return schedule(copy.direction, copy.memory, copy.bytes(), slot);
}

void issue(const Copy& copy, cudaStream_t stream, bool asynchronous) {
  submit(stream, copy);
  const bool captured = capturing(device().timeline.stream(stream).frontier);
  const bool waits = !captured && host_waits(copy, asynchronous);
  events::Call& event = current_call().event;
  event.kind = waits ? CallKind::copy : CallKind::queued_copy;
  event.address =
      (copy.direction == Direction::to_host ? target_of(copy.parameters) : source_of(copy.parameters)).first;
  event.bytes = copy.bytes();
  if (waits) synchronize(stream);
}

Fill make_fill(const cudaMemsetParams& plane, std::size_t planes, std::size_t plane_pitch) {
  require(plane.elementSize == 1 || plane.elementSize == 2 || plane.elementSize == 4);
  const Fill fill{plane, planes, plane_pitch};
  if (const Box target = target_of(fill); !target.empty()) check_side(target, true, false);
  return fill;
}

Nanoseconds perform(const Fill& fill, const Slot& slot) {
  const Box target = target_of(fill);
  if (target.empty()) return slot.after;
  std::byte* first = target.host();
  const MemoryKind kind = target.kind();
  for (std::size_t row = 0; row < target.rows(); ++row) {
    fill_row(first + target.row_offset(row), target.extent.width, fill.plane, kind);
  }
  return schedule(Direction::fill, MemoryKind::device, target.extent.width * target.rows(), slot);
}

}  // namespace warpgauge::standin
