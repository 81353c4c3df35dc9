#include "counts/observers/tally.hpp"

namespace warpgauge::counts {

void Reach::add(const Reach& other) {
  written |= other.written;
  range.include(other.range);
  touched += other.touched;
  new_to_launch += other.new_to_launch;
  new_bursts += other.new_bursts;
  traced += other.traced;
  new_to_block += other.new_to_block;
}

void AtomicPlace::add(const AtomicPlace& other) {
  several_blocks |= other.several_blocks;
  requests += other.requests;
  for (std::size_t sector = 0; sector < passes.size(); ++sector) passes[sector] += other.passes[sector];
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

double Tally::scale_of(const Listing& listing, std::uint32_t site) const {
  if (sites[site].watched == 0) return 1;
  return static_cast<double>(executions[listing.sites[site].instruction].warps) /
         static_cast<double>(sites[site].watched);
}

AtomicPlace* Tally::atomic_place(std::uint64_t number, emulator::InstructionId instruction, std::uint64_t block) {
  constexpr std::size_t most_places = 2048;
  auto place = atomic_places.find(number);
  if (place == atomic_places.end()) {
    if (atomic_places.size() == most_places) return nullptr;
    place = atomic_places.emplace(number, AtomicPlace{instruction, block}).first;
  }
  place->second.several_blocks |= place->second.first_block != block;
  return &place->second;
}

void Tally::add(const Tally& other) {
  for (std::size_t id = 0; id < executions.size(); ++id) {
    executions[id].warps += other.executions[id].warps;
    executions[id].lanes += other.executions[id].lanes;
  }
  for (std::size_t site = 0; site < sites.size(); ++site) {
    sites[site].counts.add(other.sites[site].counts);
    sites[site].watched += other.sites[site].watched;
    sites[site].reach.add(other.sites[site].reach);
  }
  for (std::size_t part = 0; part < parts.size(); ++part) parts[part].add(other.parts[part]);
  for (const auto& [number, place] : other.atomic_places) {
    if (AtomicPlace* own = atomic_place(number, place.instruction, place.first_block)) own->add(place);
  }

  watched_blocks += other.watched_blocks;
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
