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
Site find_site(Context& context, Space named, Address address) {
  const Launch& launch = context.launch;
  Site site{.space = named == Space::generic ? space_at(address) : named};
  if (named == Space::generic) site.window = window_of(site.space);
  if (site.space == Space::shared) {
    const u32 start = launch.code.uses_reserved_shared ? 0 : shared_base;
    site.region = {start, launch.shared_end() - start, context.block->shared.data() + start};
  } else if (site.space == Space::local) {
    site.region = {0, launch.code.stack_bytes, context.warp->storage->local.data()};
  } else if (site.space == Space::param) {
    site.region = launch.arguments;
  } else {
    site.region = launch.grid_workspace.holds(address, 1) ? launch.grid_workspace
                                                          : launch.memory.find(address).value_or(Region{});
  }
  site.region.address += site.window;
  return site;
}

bool is_windowed(Space space) { return window_of(space) != 0; }

std::byte* host_pointer(const Context& context, const Site& site, u32 lane, Address address) {
  const std::size_t own_stack = site.space == Space::local ? std::size_t{lane} * context.launch.stack_stride() : 0;
  return site.region.host + own_stack + (address - site.region.address);
}

struct Attempt {
  InstructionId instruction;
  AccessKind kind;
  u32 lane, bytes;
  Address address;
};

Fault access_fault(Context& context, FaultKind kind, const Attempt& attempt, const Site& site) {
  Fault fault = context.fault(kind, attempt.instruction, attempt.lane);
  fault.space = site.space;
  fault.access = attempt.kind;
  fault.address = attempt.address - site.window;
  fault.bytes = attempt.bytes;
  fault.nearest = is_windowed(site.space) ? Region{site.region.address - site.window, site.region.size}
                                          : context.launch.memory.nearest(attempt.address);
  return fault;
}

std::byte* note_out_of_bounds(Context& context, const Attempt& attempt, const Site& site) {
  if (const auto known = context.out_of_bounds.find(attempt.instruction); known != context.out_of_bounds.end()) {
    ++known->second.count;
  } else {
    Fault fault = access_fault(context, FaultKind::out_of_bounds, attempt, site);
    if (!context.launch.options.continue_out_of_bounds) throw Halt{std::move(fault)};
    context.out_of_bounds.emplace(attempt.instruction, std::move(fault));
  }
  if (attempt.kind == AccessKind::store) return context.discarded.data();
  context.zeros = {};  // an atomic may have written there
  return context.zeros.data();
}

LanePointers locate_each_lane(Context& context, const Op& op, AccessKind kind, const AddressShape& shape, Site site) {
  const Space named = space_of(op.flags);
  LanePointers pointers{};
  std::array<Address, warp_size> addresses{};
  std::array<LaneMask, static_cast<std::size_t>(Space::param) + 1> lanes_in{};
  for_each_lane(context.lanes, [&](u32 lane) {
    Address address = shape.address(lane) + op.offset;
    if (is_windowed(named)) address %= window_bytes;
    if (!site.region.holds(address, shape.bytes)) site = find_site(context, named, address);
    const Attempt attempt{op.instruction, kind, lane, shape.bytes, address};
    if (!site.region.holds(address, shape.bytes)) {
      pointers[lane] = note_out_of_bounds(context, attempt, site);
      return;
    }
    if ((address & (shape.bytes - 1)) != 0) throw Halt{access_fault(context, FaultKind::misaligned, attempt, site)};
    pointers[lane] = host_pointer(context, site, lane, address);
    addresses[lane] = address - site.window;
    lanes_in[static_cast<std::size_t>(site.space)] |= lane_bits[lane];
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

LanePointers locate(Context& context, const Op& op, AccessKind kind, const AddressShape& shape, Site* known) {
  const Address lowest = shape.lowest + op.offset;
  const u64 extent = shape.span + shape.bytes;
  Site site = *known;
  if (!site.region.holds(lowest, extent) && shape.pattern != AddressShape::Pattern::far) {
    site = find_site(context, space_of(op.flags), lowest);
    // Local memory differs from warp to warp, and a generic access to a parameter must go unreported.
    if (site.space != Space::local && (site.space != Space::param || !is_reported(op.flags))) *known = site;
  }
  if (!site.region.holds(lowest, extent) || ((lowest | shape.offset_bits) & (shape.bytes - 1)) != 0) {
    return locate_each_lane(context, op, kind, shape, site);
  }
  if (context.observer && is_reported(op.flags) && site.space != Space::param) {
    report(context, op.instruction, kind, site.space, lowest - site.window, shape);
  }
  LanePointers pointers;
  std::byte* const first = host_pointer(context, site, 0, lowest);
  const std::size_t own_stack = site.space == Space::local ? context.launch.stack_stride() : 0;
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
  const Site site = find_site(context, space, address);
  if (site.region.holds(address, bytes)) return host_pointer(context, site, lane, address);
  throw Halt{access_fault(context, FaultKind::out_of_bounds, {instruction, kind, lane, bytes, address}, site)};
}

}  // namespace warpgauge::emulator
