#include "counts/observers/tally.hpp"

namespace warpgauge::counts {

void Reach::add(const Reach& other) {
  written |= other.written;
  range.include(other.range);
  touched += other.touched;
  new_to_launch += other.new_to_launch;
  traced += other.traced;
  new_to_block += other.new_to_block;
}

void AtomicLine::add(const AtomicLine& other) {
  several_blocks |= other.several_blocks || other.first_block != first_block;
  requests += other.requests;
  passes += other.passes;
  address_passes += other.address_passes;
}

void PartTally::add(const PartTally& other) {
  blocks += other.blocks;
  instructions += other.instructions;
  heaviest = std::max(heaviest, other.heaviest);
}

std::uint64_t Tally::blocks() const {
  std::uint64_t total = 0;
  for (const PartTally& part : parts) total += part.blocks;
  return total;
}

void Tally::add_atomics(std::uint64_t line, const AtomicLine& atomics) {
  constexpr std::size_t most_lines = 8192;
  if (const auto known = atomic_lines.find(line); known != atomic_lines.end()) {
    known->second.add(atomics);
  } else if (atomic_lines.size() < most_lines) {
    atomic_lines.emplace(line, atomics);
  }
}

void Tally::add(const Tally& other) {
  for (std::size_t id = 0; id < executions.size(); ++id) {
    executions[id].warps += other.executions[id].warps;
    executions[id].lanes += other.executions[id].lanes;
  }
  for (std::size_t site = 0; site < sites.size(); ++site) {
    sites[site].counts.add(other.sites[site].counts);
    sites[site].reach.add(other.sites[site].reach);
  }
  for (std::size_t part = 0; part < parts.size(); ++part) parts[part].add(other.parts[part]);
  for (const auto& [line, atomics] : other.atomic_lines) add_atomics(line, atomics);

  traced_blocks += other.traced_blocks;
  reuse.add(other.reuse);
  chain_excess += other.chain_excess;
  if (!from_inner_block && !other.first_requests.empty()) {
    first_requests = other.first_requests;
    from_inner_block = other.from_inner_block;
  }
  races.insert(races.end(), other.races.begin(), other.races.end());
}

}  // namespace warpgauge::counts
