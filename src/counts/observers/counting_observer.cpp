#include "counts/observers/counting_observer.hpp"

namespace warpgauge::counts {
namespace {

using emulator::AccessKind;
using emulator::BlockInfo;
using emulator::MemoryAccess;
using ptx::Space;

// A loop of compare-and-swap, in passes: for each round through the banks, and for each lane that must try again.
constexpr std::uint32_t passes_per_swap = 4, passes_per_retry = 9;

// L1 holds a store back for a moment, in room for this many lines.
constexpr std::size_t merged_lines = 4;

// A few blocks of this many warp instructions show as much as many short ones.
constexpr std::uint64_t long_block = 200'000;
constexpr double enough_long_blocks = 6;

std::uint32_t bursts_of(std::uint32_t sectors) { return (sectors | sectors >> 1) & 0b0101; }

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
  if (access.is_regular() && access.stride == 0) return;
  counts.constant_replays += count_bits(access.lanes) - Contenders(access, true).collisions() - 1;
}

}  // namespace

CountingObserver::CountingObserver(const Listing& listing, const LaunchShape& shape, Footprint& footprint,
                                   Blocks blocks)
    : listing_(listing),
      shape_(shape),
      marker_(footprint),
      blocks_(blocks),
      tally_(listing),
      memos_(listing.sites.size()) {
  constexpr double enough_blocks = 48, enough_warps = 512;
  follow_about(std::max(enough_blocks, enough_warps / static_cast<double>(shape.warps_per_block())));
}

void CountingObserver::follow_about(double blocks) {
  constexpr double least_watched = 1.0 / 16, least_traced = 1.0 / 64, watched_per_traced = 12;
  const double share = blocks / static_cast<double>(shape_.grid.volume());
  if (blocks_ == Blocks::whole_grid) watched_share_ = std::min(watched_share_, std::max(least_watched, share));
  if (blocks_ != Blocks::small_sample)
    traced_share_ = std::min(traced_share_, std::max(least_traced, share / watched_per_traced));
}

// Multiples of the golden ratio spread evenly, and so do those of every stride.
bool CountingObserver::is_among(double share, const BlockInfo& block) const {
  return static_cast<double>(block.number * 0x9E3779B97F4A7C15 >> 32) < share * 0x1p32 ||
         block.number + 1 == shape_.grid.volume();
}

void CountingObserver::on_block_begin(const BlockInfo& block) {
  if (!is_among(traced_share_, block)) return;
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
    case Space::global: count_global(access, site); break;
    case Space::local: count_local(access, tally.counts); break;
    case Space::constant: count_constant(access, tally.counts); break;
    default:
      if (access.kind != AccessKind::atomic) count_shared(access, site);
  }
  if (Trace* trace = trace_of(block)) follow(*trace, access, site);
}

void CountingObserver::count_shared(const MemoryAccess& access, std::uint32_t site) {
  const std::uint32_t bytes = access.bytes * listing_.sites[site].widening;
  if (bytes == 0) return;
  const auto analyse = [&](const MemoryAccess& moved, auto& result) { result = bank_passes(moved, bytes); };
  const Passes passes =
      access.offsets == nullptr ? bank_passes(access, bytes) : memos_of(site).shared.of(access, word_bytes, analyse);
  Counts& counts = tally_.sites[site].counts;
  counts.shared_requests += 1;
  counts.shared_passes += passes.taken;
  counts.bank_conflicts += passes.taken - passes.needed;
}

void CountingObserver::count_global(const MemoryAccess& access, std::uint32_t site) {
  if (access.offsets == nullptr) return add_coverage(access.kind, site, Coverage(access), 0);
  const auto analyse = [](const MemoryAccess& moved, auto& result) { result.emplace(moved); };
  add_coverage(access.kind, site, memos_of(site).global.of(access, cache_line_bytes, analyse),
               access.base / cache_line_bytes);
}

void CountingObserver::add_coverage(AccessKind kind, std::uint32_t site, const Coverage& coverage,
                                    std::uint64_t first_line) {
  const bool writes = kind != AccessKind::load;
  auto& [counts, reach, watched] = tally_.sites[site];
  for (const Touch& touch : coverage.lines.touches()) {
    const std::uint64_t line = first_line + touch.line;
    const std::uint32_t touched = touch.sectors(), before = marker_.mark(writes, line, touched);
    reach.new_to_launch += count_sectors(touched & ~before);
    reach.new_bursts += count_sectors(bursts_of(touched) & ~bursts_of(before));
    reach.range.include({line, line});
  }
  reach.written = writes;
  reach.touched += coverage.sectors;
  if (kind == AccessKind::atomic) return;

  const std::size_t lines = coverage.lines.touches().size();
  (writes ? counts.store_requests : counts.load_requests) += 1;
  (writes ? counts.store_sectors : counts.load_sectors) += coverage.sectors;
  (writes ? counts.needed_store_sectors : counts.needed_load_sectors) += coverage.needed_sectors;
  (writes ? counts.store_passes : counts.load_passes) += coverage.passes;
  if (writes && listing_.sites[site].continues_store && lines <= merged_lines) {
    counts.merged_store_sectors += coverage.sectors;
    return;
  }
  (writes ? counts.store_lines : counts.load_lines) += static_cast<double>(lines);
  if (writes) counts.partial_store_sectors += coverage.partial_sectors;
}

void CountingObserver::count_atomic(const BlockInfo& block, const MemoryAccess& access, std::uint32_t site) {
  const Contenders contenders(access, listing_.sites[site].aggregated);
  Counts& counts = tally_.sites[site].counts;
  counts.atomic_requests += 1;
  counts.atomic_collisions += contenders.collisions();
  if (access.space != Space::global) {
    const std::uint32_t passes = contenders.bank_passes();
    counts.shared_atomic_passes +=
        listing_.sites[site].retried ? passes * passes_per_swap + (contenders.most() - 1) * passes_per_retry : passes;
    return;
  }
  counts.global_atomic_requests += 1;
  const AtomicPlace* previous = nullptr;
  for (const Contenders::Line& line : contenders.lines()) {
    AtomicPlace* place = tally_.atomic_place(AtomicPlace::number_of(line.line), access.instruction, block.number);
    for (std::uint32_t sector = 0; sector < sectors_per_line; ++sector) {
      const std::uint32_t passes = line.passes(sector);
      counts.global_atomic_passes += passes;
      if (place != nullptr) place->passes[AtomicPlace::first_sector_of(line.line) + sector] += passes;
    }
    if (place != nullptr && place != previous) ++place->requests;
    previous = place;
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
  tally_.watched_blocks += watches(block) ? 1 : 0;
  if (warp_instructions > long_block) follow_about(enough_long_blocks);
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

void CountingObserver::on_watched(std::span<const emulator::Executions> executions) {
  for (std::size_t site = 1; site < tally_.sites.size(); ++site) {
    tally_.sites[site].watched = executions[listing_.sites[site].instruction].warps;
  }
}

void CountingObserver::on_finish(std::span<const emulator::Executions> executions) {
  std::copy_n(executions.begin(), std::min(executions.size(), tally_.executions.size()), tally_.executions.begin());
}

}  // namespace warpgauge::counts
