#include "counts/observers/reuse.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace warpgauge::counts {
namespace {

constexpr std::size_t smallest_table = 128, largest_table = std::size_t{1} << 18;

}  // namespace

void ReuseTimes::add(std::uint32_t time, std::uint32_t sectors) {
  Bucket& bucket = buckets_[std::bit_width(time)];
  bucket.lines += 1;
  bucket.total_time += time;
  bucket.sectors += sectors;
}

void ReuseTimes::add(const ReuseTimes& other) {
  first_uses_ += other.first_uses_;
  for (std::size_t i = 0; i < buckets_.size(); ++i) {
    buckets_[i].lines += other.buckets_[i].lines;
    buckets_[i].total_time += other.buckets_[i].total_time;
    buckets_[i].sectors += other.buckets_[i].sectors;
  }
}

// A use that lies j before the end of an interval adds a distinct line if its own next use is more than j away. So an
// interval of t holds as many as the sum, for j up to t, of the share of uses whose reuse time exceeds j.
ReuseDistances ReuseTimes::distances(double sectors) const {
  double uses = first_uses_, reused = 0;
  for (const Bucket& bucket : buckets_) {
    uses += bucket.lines;
    reused += bucket.sectors;
  }
  ReuseDistances distances{};
  double later = uses, time = 0, distance = 0;
  for (const Bucket& bucket : buckets_) {
    if (bucket.lines == 0 || reused == 0) continue;
    const double mean_time = bucket.total_time / bucket.lines;
    distance += (mean_time - std::exchange(time, mean_time)) * later / uses;
    later -= bucket.lines;
    const double place = std::min(std::log2(std::max(distance, 1.0)), static_cast<double>(distances.size() - 1));
    const double share = sectors * bucket.sectors / reused, upper = place - std::floor(place);
    distances.at(static_cast<std::size_t>(std::floor(place))) += share * (1 - upper);
    distances.at(static_cast<std::size_t>(std::ceil(place))) += share * upper;
  }
  return distances;
}

void BlockLines::clear() {
  table_.assign(std::max(table_.size(), smallest_table), {});
  used_ = 0;
  clocks_ = {};
}

BlockLines::Seen& BlockLines::slot_of(std::uint64_t key) {
  for (std::size_t at = key * 0x9E3779B97F4A7C15 >> 40;; ++at) {
    Seen& seen = table_[at & (table_.size() - 1)];
    if (seen.key == key || seen.key == 0) return seen;
  }
}

BlockLines::Seen& BlockLines::find(std::uint64_t line) {
  Seen& seen = slot_of(line + 1);
  if (seen.key != 0) return seen;
  if (2 * used_ < table_.size()) {
    ++used_;
    return seen = {line + 1};
  }
  if (table_.size() >= largest_table) return overflow_ = {};
  for (const Seen& old : std::exchange(table_, std::vector<Seen>(2 * table_.size()))) {
    if (old.key != 0) slot_of(old.key) = old;
  }
  return find(line);
}

std::uint32_t BlockLines::load(std::uint32_t warp, const Touch& touch, ReuseTimes& times) {
  Seen& seen = find(touch.line);
  const std::uint32_t now = clocks_[warp]++, sectors = touch.sectors(), before = seen.loaded;
  if (before == 0) {
    times.add_first_use();
  } else {
    times.add(std::max(now, seen.time) - std::min(now, seen.time), count_bits(sectors & before));
  }
  seen.time = now;
  seen.loaded |= sectors;
  return count_bits(sectors & ~before);
}

std::uint32_t BlockLines::store(const Touch& touch) {
  Seen& seen = find(touch.line);
  const std::uint32_t fresh = touch.sectors() & ~seen.stored;
  seen.stored |= fresh;
  return count_bits(fresh);
}

}  // namespace warpgauge::counts
