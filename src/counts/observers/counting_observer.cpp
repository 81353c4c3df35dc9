#include "counts/observers/counting_observer.hpp"

namespace warpgauge::counts {
namespace {

using emulator::AccessKind;
using emulator::BlockInfo;
using emulator::MemoryAccess;
using ptx::Space;

// A compare-and-swap loop loads, computes and swaps again for every lane that lost.
constexpr std::uint32_t passes_per_retry = 4;

void count_shared(const MemoryAccess& access, const Site& site, Counts& counts) {
  if (site.widening == 0) return;
  const Passes passes = bank_passes(access, access.bytes * site.widening);
  counts.shared_requests += 1;
  counts.shared_passes += passes.taken;
  counts.bank_conflicts += passes.taken - passes.needed;
}

void count_local(const MemoryAccess& access, Counts& counts) {
  const bool writes = access.kind != AccessKind::load;
  const Lines lines = Lines::in_local_memory(access);
  std::uint32_t sectors = 0, partial = 0;
  for (const Touch& touch : lines.touches()) {
    sectors += count_bits(touch.sectors());
    partial += count_bits(access.bytes < word_bytes ? touch.sectors() : touch.partial_sectors());
  }
  counts.local_requests += 1;
  counts.local_bytes += count_bits(access.lanes) * access.bytes;
  (writes ? counts.local_store_lines : counts.local_load_lines) += static_cast<double>(lines.touches().size());
  (writes ? counts.local_store_sectors : counts.local_load_sectors) += sectors;
  counts.partial_local_sectors += writes ? partial : 0;
}

void count_constant(const MemoryAccess& access, Counts& counts) {
  if (access.addresses == nullptr && access.stride == 0) return;
  counts.constant_replays += count_bits(access.lanes) - Contenders(access, true).collisions() - 1;
}

}  // namespace

void CountingObserver::on_block_begin(const BlockInfo& block) {
  const bool chosen = (block.number * 0x9E3779B97F4A7C15 >> 59) == 0 || block.number + 1 == shape_.grid.volume();
  if (!traces_all_ && !chosen) return;
  if (block.slot >= traces_.size()) traces_.resize(block.slot + 1);
  if (!traces_[block.slot]) traces_[block.slot] = std::make_unique<Trace>();
  Trace& trace = *traces_[block.slot];
  trace.active = true;
  trace.lines.clear();
  trace.races.begin(block.index, static_cast<std::uint32_t>(shape_.warps_per_block()));
  trace.first_requests.assign(listing_.sites.size(), {});
  trace.chains = {};
  trace.chain_sum = 0;
}

void CountingObserver::on_access(const BlockInfo& block, const MemoryAccess& access) {
  const std::uint32_t site = listing_.entries[access.instruction].site;
  SiteTally& tally = tally_.sites[site];
  if (access.kind == AccessKind::atomic) count_atomic(block, access, site);
  switch (access.space) {
    case Space::global: count_global(access, tally); break;
    case Space::local: count_local(access, tally.counts); break;
    case Space::constant: count_constant(access, tally.counts); break;
    default:
      if (access.kind != AccessKind::atomic) count_shared(access, listing_.sites[site], tally.counts);
  }
  if (Trace* trace = trace_of(block)) follow(*trace, access, site);
}

void CountingObserver::count_global(const MemoryAccess& access, SiteTally& site) {
  const bool writes = access.kind != AccessKind::load;
  const Lines lines(access);
  std::uint32_t sectors = 0, partial = 0, words = 0, fresh = 0;
  for (const Touch& touch : lines.touches()) {
    sectors += count_bits(touch.sectors());
    words += count_bits(touch.words);
    if (writes) partial += count_bits(touch.partial_sectors());
    fresh += count_bits(marker_.mark(writes, touch.line, touch.sectors()));
    site.reach.range.include({touch.line, touch.line});
  }
  site.reach.written = writes;
  site.reach.touched += sectors;
  site.reach.new_to_launch += fresh;
  if (access.kind == AccessKind::atomic) return;

  const std::uint32_t bytes = std::min(words * word_bytes, count_bits(access.lanes) * access.bytes);
  const std::uint32_t needed = (bytes + sector_bytes - 1) / sector_bytes;
  Counts& counts = site.counts;
  (writes ? counts.store_requests : counts.load_requests) += 1;
  (writes ? counts.store_sectors : counts.load_sectors) += sectors;
  (writes ? counts.store_lines : counts.load_lines) += static_cast<double>(lines.touches().size());
  (writes ? counts.needed_store_sectors : counts.needed_load_sectors) += needed;
  if (writes) counts.partial_store_sectors += bytes < words * word_bytes ? sectors : partial;
}

void CountingObserver::count_atomic(const BlockInfo& block, const MemoryAccess& access, std::uint32_t site) {
  const Contenders contenders(access, listing_.sites[site].aggregated);
  Counts& counts = tally_.sites[site].counts;
  counts.atomic_requests += 1;
  counts.atomic_collisions += contenders.collisions();
  if (access.space != Space::global) {
    counts.shared_atomic_passes += contenders.bank_passes() * (listing_.sites[site].retried ? passes_per_retry : 1);
    return;
  }
  counts.global_atomic_requests += 1;
  for (const Contenders::Line& line : contenders.lines()) {
    const std::uint32_t passes = line.passes();
    counts.global_atomic_lines += 1;
    counts.global_atomic_passes += passes;
    tally_.add_atomics(line.line, {access.instruction, block.number, false, 1, passes, line.most()});
  }
}

void CountingObserver::follow(Trace& trace, const MemoryAccess& access, std::uint32_t site) {
  trace.chains[access.warp] += listing_.sites[site].chain_length;
  trace.chain_sum += listing_.sites[site].chain_length;
  if (access.space == Space::shared && access.kind != AccessKind::atomic && !listing_.sites[site].ordered &&
      !listing_.synchronizes_by_hand) {
    trace.races.on_access(access, tally_.races);
  }
  if (access.space != Space::global) return;
  Reach& reach = tally_.sites[site].reach;
  const bool first = trace.first_requests[site].empty();
  const Lines lines(access);
  for (const Touch& touch : lines.touches()) {
    reach.traced += count_bits(touch.sectors());
    reach.new_to_block += reach.written ? trace.lines.store(touch) : trace.lines.load(access.warp, touch, tally_.reuse);
    if (first) trace.first_requests[site].include({touch.line, touch.line});
  }
}

void CountingObserver::on_barrier(const BlockInfo& block, std::uint32_t warps) {
  Trace* trace = trace_of(block);
  if (trace == nullptr) return;
  trace->races.on_barrier(warps);
  double last = 0;
  each_bit(warps, [&](std::uint32_t warp) { last = std::max(last, trace->chains[warp]); });
  each_bit(warps, [&](std::uint32_t warp) { trace->chains[warp] = last; });
}

void CountingObserver::on_block_end(const BlockInfo& block, std::uint64_t warp_instructions) {
  const double place = static_cast<double>(block.number) / static_cast<double>(shape_.grid.volume());
  const auto part = static_cast<std::size_t>(place * static_cast<double>(tally_.parts.size()));
  tally_.parts[std::min(part, tally_.parts.size() - 1)].add({1, warp_instructions, warp_instructions});
  Trace* trace = trace_of(block);
  if (trace == nullptr) return;
  trace->active = false;
  ++tally_.traced_blocks;
  tally_.chain_excess +=
      std::ranges::max(trace->chains) - trace->chain_sum / static_cast<double>(shape_.warps_per_block());
  if (tally_.from_inner_block) return;
  tally_.first_requests.swap(trace->first_requests);
  tally_.from_inner_block = block.number != 0 && block.number + 1 != shape_.grid.volume();
}

void CountingObserver::on_finish(std::span<const emulator::Executions> executions) {
  std::copy_n(executions.begin(), std::min(executions.size(), tally_.executions.size()), tally_.executions.begin());
}

}  // namespace warpgauge::counts
