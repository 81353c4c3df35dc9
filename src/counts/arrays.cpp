// How many distinct bytes does the whole grid touch, when only some blocks ran? Scaling up overcounts whatever blocks
// share. So the blocks that did not run are taken to find new sectors only as often as the last to run did, and never
// more than fit between the lowest and the highest address seen.

#include <cmath>

#include "counts/profile.hpp"

namespace warpgauge::counts {
namespace {

constexpr std::size_t most_arrays = 12;  // read, and as many written

// Instructions that move the same way, within one stretch of memory.
struct Array {
  std::vector<std::uint32_t> sites;
  Reach seen, latest;
  LineRange first_requests;
  double touched = 0, new_to_blocks = 0;  // sectors, in the whole grid
  std::optional<emulator::Region> allocation;

  void add(const Array& other) {
    sites.insert(sites.end(), other.sites.begin(), other.sites.end());
    seen.add(other.seen);
    latest.add(other.latest);
    first_requests.include(other.first_requests);
    touched += other.touched;
    new_to_blocks += other.new_to_blocks;
  }

  bool ends_in_allocation(std::uint64_t line) const {
    return allocation && allocation->holds(line * cache_line_bytes, 1);
  }

  // `next` starts no earlier.
  bool runs_into(const Array& next) const {
    const std::uint64_t start = next.seen.range.first;
    return seen.written == next.seen.written &&
           (start <= seen.range.last || (start == seen.range.last + 1 && ends_in_allocation(start)));
  }
};

double ratio(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 1 : static_cast<double>(part) / static_cast<double>(whole);
}

Array array_of_site(const Sample& sample, std::uint32_t site) {
  Array array{{site}};
  for (const auto& [tally, weight] : sample.strata()) {
    array.seen.add(tally->sites[site].reach);
    array.touched +=
        weight * tally->scale_of(sample.listing, site) * static_cast<double>(tally->sites[site].reach.touched);
    if (!tally->first_requests.empty()) array.first_requests = tally->first_requests[site];
  }
  if (!sample.latest.empty()) array.latest = sample.latest[site];
  array.new_to_blocks = array.touched * ratio(array.seen.new_to_block, array.seen.traced);
  return array;
}

std::vector<Array> group_sites(const Sample& sample, emulator::DeviceMemory& memory) {
  std::vector<Array> sites, arrays;
  for (std::uint32_t site = 0; site < sample.listing.sites.size(); ++site) {
    if (sample.edges.sites[site].reach.touched + sample.inner.sites[site].reach.touched == 0) continue;
    sites.push_back(array_of_site(sample, site));
  }
  std::ranges::sort(sites, {},
                    [](const Array& array) { return std::pair(array.seen.written, array.seen.range.first); });
  for (const Array& site : sites) {
    if (!arrays.empty() && arrays.back().runs_into(site)) {
      arrays.back().add(site);
    } else {
      arrays.emplace_back(site).allocation = memory.find(site.seen.range.first * cache_line_bytes);
    }
  }
  return arrays;
}

// The extremes of k samples fall short of the true ones by about 2 / (k - 1) of the distance between them.
double room_for(const Array& array, const Sample& sample) {
  const auto blocks = static_cast<double>(sample.watched_blocks());
  const double span = array.seen.range.bytes() * (blocks + 1) / (blocks - 1);
  if (!array.ends_in_allocation(array.seen.range.last)) return span;
  return std::min(span, std::ceil(static_cast<double>(array.allocation->size) / sector_bytes) * sector_bytes);
}

ArrayUse use_of(const Array& array, const Sample& sample) {
  const Reach& recent = array.latest.touched > 0 ? array.latest : array.seen;
  const double seen = sector_bytes * static_cast<double>(array.seen.new_to_launch);
  const double unseen = sector_bytes * (array.touched - static_cast<double>(array.seen.touched));
  const double room = std::max(seen, room_for(array, sample));
  const double bytes = std::min(seen + unseen * ratio(recent.new_to_launch, recent.touched), room);
  const double bursts = bytes * ratio(2 * array.seen.new_bursts, array.seen.new_to_launch);
  return {array.seen.written, std::round(bytes), std::round(std::min(bursts, room)),
          std::round(std::max(bytes, sector_bytes * array.new_to_blocks)), array.first_requests.bytes()};
}

// Keeps the busiest arrays of one direction, and makes one of the rest.
void append_busiest(std::vector<ArrayUse> uses, std::vector<ArrayUse>& list) {
  std::ranges::stable_sort(uses, std::greater{}, &ArrayUse::block_bytes);
  for (; uses.size() > most_arrays; uses.pop_back()) {
    uses[most_arrays - 1].bytes += uses.back().bytes;
    uses[most_arrays - 1].burst_bytes += uses.back().burst_bytes;
    uses[most_arrays - 1].block_bytes += uses.back().block_bytes;
  }
  list.insert(list.end(), uses.begin(), uses.end());
}

}  // namespace

std::vector<double> find_arrays(const Sample& sample, emulator::DeviceMemory& memory, KernelProfile& profile) {
  std::vector<double> site_bytes(sample.listing.sites.size());
  std::vector<ArrayUse> read, written;
  const std::vector<Array> arrays = group_sites(sample, memory);
  double loaded_again = 0;
  for (const Array& array : arrays) {
    const ArrayUse use = use_of(array, sample);
    for (const std::uint32_t site : array.sites) {
      const std::uint64_t own =
          sample.edges.sites[site].reach.new_to_launch + sample.inner.sites[site].reach.new_to_launch;
      site_bytes[site] = own == 0 ? 0 : use.bytes * ratio(own, array.seen.new_to_launch);
    }
    double also_read = 0;
    for (std::size_t i = 0; use.written && i < read.size(); ++i) {
      const LineRange &first = arrays[i].seen.range, &second = array.seen.range;
      if (first.first <= second.last && second.first <= first.last) also_read += read[i].bytes;
    }
    profile.footprint_bytes += std::max(use.bytes - also_read, 0.0);
    if (!use.written) loaded_again += std::max(array.touched - use.block_bytes / sector_bytes, 0.0);
    (use.written ? written : read).push_back(use);
  }
  append_busiest(std::move(read), profile.arrays);
  append_busiest(std::move(written), profile.arrays);

  ReuseTimes times = sample.edges.reuse;
  times.add(sample.inner.reuse);
  profile.reuse = times.distances(loaded_again);
  for (double& sectors : profile.reuse) sectors = std::round(sectors);
  return site_bytes;
}

}  // namespace warpgauge::counts
