#include <fmt/core.h>

#include "findings/kernel/rules.hpp"

namespace warpgauge::advice {
namespace {

// Rows that merely start off a sector's edge take one sector more, or up to half as many again.
constexpr double scattered_ratio = 1.6;

// The fields for loads, or those for stores.
struct Direction {
  bool writes;
  double Counts::* requests;
  double Counts::* sectors;
  double Counts::* needed;
  double Counts::* lines;
  double Counts::* passes;

  double excess(const Counts& counts) const {
    const double extra = counts.*sectors - counts.*needed;
    return counts.*sectors > scattered_ratio * counts.*needed && extra > counts.*requests ? extra : 0;
  }
};

constexpr Direction loads{false,
                          &Counts::load_requests,
                          &Counts::load_sectors,
                          &Counts::needed_load_sectors,
                          &Counts::load_lines,
                          &Counts::load_passes};
constexpr Direction stores{true,
                           &Counts::store_requests,
                           &Counts::store_sectors,
                           &Counts::needed_store_sectors,
                           &Counts::store_lines,
                           &Counts::store_passes};

// Adjacent accesses move no more bytes than they use, and leave nothing of a sector to come back for.
void coalesce(KernelProfile& profile, const Direction& direction) {
  Counts& counts = profile.counts;
  const double before = counts.*direction.sectors;
  for (const LineCounts& line : profile.lines) {
    if (direction.excess(line.counts) == 0) continue;
    counts.*direction.sectors -= direction.excess(line.counts);
    const double lines = std::max(line.counts.*direction.requests, line.counts.*direction.needed / sectors_per_line);
    counts.*direction.lines += lines - line.counts.*direction.lines;
    counts.*direction.passes += lines - line.counts.*direction.passes;
    if (!direction.writes) continue;
    counts.partial_store_sectors -= line.counts.partial_store_sectors;
    counts.merged_store_sectors -= line.counts.merged_store_sectors;
  }
  if (counts.*direction.sectors == before) return;

  double fetched = 0;
  for (const ArrayUse& array : profile.arrays) fetched += array.written == direction.writes ? array.block_bytes : 0;
  const double kept = std::min(1.0, sector_bytes * counts.*direction.sectors / fetched);
  double before_bytes = 0, after_bytes = 0;
  for (ArrayUse& array : profile.arrays) {
    before_bytes += array.bytes;
    if (array.written == direction.writes) {
      array.block_bytes *= kept;
      array.bytes = array.burst_bytes = std::min(array.bytes, array.block_bytes);
    }
    after_bytes += array.bytes;
  }
  profile.footprint_bytes *= after_bytes / before_bytes;
  if (!direction.writes) profile.reuse = {};
}

}  // namespace

std::optional<Advice> uncoalesced(const Subject& subject) {
  Variant with_loads = subject.variant(), with_stores = with_loads;
  coalesce(with_loads.profile, loads);
  coalesce(with_stores.profile, stores);
  const auto excess_of = [&](const Direction& direction) {
    return subject.worst_line([&](const Counts& line) { return direction.excess(line); });
  };
  const bool blames_stores = loads.excess(excess_of(loads).counts) == 0 ||
                             subject.predict(with_stores).seconds < subject.predict(with_loads).seconds;
  const Direction& blamed = blames_stores ? stores : loads;
  const auto [location, line] = excess_of(blamed);
  if (blamed.excess(line) == 0) return std::nullopt;

  coalesce(with_loads.profile, stores);
  return Advice{
      location,
      fmt::format("Its {} take {} sectors a request where {} would do.", blamed.writes ? "stores" : "loads",
                  format_mean(line.*blamed.sectors / line.*blamed.requests),
                  format_mean(line.*blamed.needed / line.*blamed.requests)),
      "Make neighbouring threads use neighbouring addresses: swap the indices, keep one array for each field, "
      "or stage a tile in shared memory.",
      subject.saving(with_loads)};
}

}  // namespace warpgauge::advice
