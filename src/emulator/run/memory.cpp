#include "emulator/run/memory.hpp"

#include <utility>

namespace warpgauge::emulator {
namespace {

using ptx::Space;

Space space_at(Address generic) {
  for (const Space space : {Space::shared, Space::local, Space::param}) {
    if (generic - window_of(space) < window_bytes) return space;
  }
  return Space::global;
}

// The region around an address, if there is one. For local memory it is lane 0's.
Mapping find_mapping(Context& context, Space named, Address address) {
  const Launch& launch = context.launch;
  Mapping mapping{.space = named == Space::generic ? space_at(address) : named};
  if (named == Space::generic) mapping.window = window_of(mapping.space);
  if (mapping.space == Space::shared) {
    const u32 start = launch.code.uses_reserved_shared ? 0 : shared_base;
    mapping.region = {start, launch.shared_end() - start, context.block->shared.data() + start};
  } else if (mapping.space == Space::local) {
    mapping.region = {0, launch.code.stack_bytes, context.warp->storage->local.data()};
  } else if (mapping.space == Space::param) {
    mapping.region = launch.arguments;
  } else {
    mapping.region = launch.grid_workspace.holds(address, 1) ? launch.grid_workspace
                                                             : launch.memory.find(address).value_or(Region{});
    if (launch.code.defers_sums() && !context.is_summing) context.pending_sums.note_other_access(mapping.region);
  }
  mapping.region.address += mapping.window;
  return mapping;
}

bool is_windowed(Space space) { return window_of(space) != 0; }

std::byte* host_pointer(const Context& context, const Mapping& mapping, u32 lane, Address address) {
  const std::size_t own_stack = mapping.space == Space::local ? std::size_t{lane} * context.launch.stack_stride() : 0;
  return mapping.region.host + own_stack + (address - mapping.region.address);
}

struct Attempt {
  InstructionId instruction;
  AccessKind kind;
  u32 lane, bytes;
  Address address;
};

Fault access_fault(Context& context, FaultKind kind, const Attempt& attempt, const Mapping& mapping) {
  Fault fault = context.fault(kind, attempt.instruction, attempt.lane);
  fault.space = mapping.space;
  fault.access = attempt.kind;
  fault.address = attempt.address - mapping.window;
  fault.bytes = attempt.bytes;
  fault.nearest = is_windowed(mapping.space) ? Region{mapping.region.address - mapping.window, mapping.region.size}
                                             : context.launch.memory.nearest(attempt.address);
  return fault;
}

std::byte* note_out_of_bounds(Context& context, const Attempt& attempt, const Mapping& mapping) {
  if (const auto known = context.out_of_bounds.find(attempt.instruction); known != context.out_of_bounds.end()) {
    ++known->second.count;
  } else {
    Fault fault = access_fault(context, FaultKind::out_of_bounds, attempt, mapping);
    if (!context.launch.options.continue_out_of_bounds) throw Halt{std::move(fault)};
    context.out_of_bounds.emplace(attempt.instruction, std::move(fault));
  }
  if (attempt.kind == AccessKind::store) return context.discarded.data();
  context.zeros = {};  // an atomic may have written there
  return context.zeros.data();
}

LanePointers locate_each_lane(Context& context, const Op& op, AccessKind kind, const AddressShape& shape,
                              const Site& site) {
  Mapping mapping = site.mapping;
  const Space named = space_of(op.flags);
  LanePointers pointers{};
  std::array<Address, warp_size> addresses{};
  std::array<LaneMask, static_cast<std::size_t>(Space::param) + 1> lanes_in{};
  for_each_lane(context.lanes, [&](u32 lane) {
    Address address = site.base + shape.address(lane) + op.offset;
    if (is_windowed(named)) address %= window_bytes;
    if (!mapping.region.holds(address, shape.bytes)) mapping = find_mapping(context, named, address);
    const Attempt attempt{op.instruction, kind, lane, shape.bytes, address};
    if (!mapping.region.holds(address, shape.bytes)) {
      pointers[lane] = note_out_of_bounds(context, attempt, mapping);
      return;
    }
    if ((address & (shape.bytes - 1)) != 0) throw Halt{access_fault(context, FaultKind::misaligned, attempt, mapping)};
    pointers[lane] = host_pointer(context, mapping, lane, address);
    addresses[lane] = address - mapping.window;
    lanes_in[static_cast<std::size_t>(mapping.space)] |= lane_bits[lane];
  });
  for (const Space space : {Space::global, Space::shared, Space::local, Space::constant}) {
    const LaneMask lanes = lanes_in[static_cast<std::size_t>(space)];
    if (lanes == 0 || context.observer == nullptr || !is_reported(op.flags)) continue;
    context.observer->on_access(context.block->info, {op.instruction, space, kind, context.warp->index, lanes,
                                                      shape.bytes, 0, 0, addresses.data()});
  }
  return pointers;
}

}  // namespace

LanePointers locate(Context& context, const Op& op, AccessKind kind, const AddressShape& shape, Site* site) {
  const Address lowest = site->base + shape.lowest + op.offset;
  const u64 extent = shape.span + shape.bytes;
  Mapping mapping = site->mapping;
  if (!mapping.region.holds(lowest, extent) && shape.pattern != AddressShape::Pattern::far) {
    mapping = find_mapping(context, space_of(op.flags), lowest);
    // Local memory differs from warp to warp, and a generic access to a parameter must go unreported.
    if (mapping.space != Space::local && (mapping.space != Space::param || !is_reported(op.flags)))
      site->mapping = mapping;
  }
  if (!mapping.region.holds(lowest, extent) || ((lowest | shape.offset_bits) & (shape.bytes - 1)) != 0) {
    return locate_each_lane(context, op, kind, shape, *site);
  }
  if (context.observer && is_reported(op.flags) && mapping.space != Space::param) {
    report(context, op.instruction, kind, mapping.space, lowest - mapping.window, shape);
  }
  LanePointers pointers;
  std::byte* const first = host_pointer(context, mapping, 0, lowest);
  const std::size_t own_stack = mapping.space == Space::local ? context.launch.stack_stride() : 0;
  if (shape.pattern <= AddressShape::Pattern::contiguous) {
    const std::size_t stride = own_stack + shape.offset(1);
    for (u32 lane = 0; lane < warp_size; ++lane) pointers[lane] = first + lane * stride;
  } else {
    for (u32 lane = 0; lane < warp_size; ++lane) pointers[lane] = first + lane * own_stack + shape.offsets[lane];
  }
  return pointers;
}

LanePointers locate_some(Context& context, const Op& op, AccessKind kind, const AddressShape& shape, Site* site,
                         LaneMask lanes) {
  if ((context.lanes & ~lanes) == 0) return locate(context, op, kind, shape, site);
  const LaneMask active = std::exchange(context.lanes, context.lanes & lanes);
  const LanePointers pointers = locate_each_lane(context, op, kind, shape, *site);
  context.lanes = active;
  return pointers;
}

std::byte* locate_bytes(Context& context, InstructionId instruction, u32 lane, AccessKind kind, Space space,
                        Address address, u32 bytes) {
  if (is_windowed(space)) address %= window_bytes;
  const Mapping mapping = find_mapping(context, space, address);
  if (mapping.region.holds(address, bytes)) return host_pointer(context, mapping, lane, address);
  throw Halt{access_fault(context, FaultKind::out_of_bounds, {instruction, kind, lane, bytes, address}, mapping)};
}

}  // namespace warpgauge::emulator
