#include "record/counts.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

namespace warpgauge {
namespace {

// Moves a mean towards one more value, which has this share of the weight.
struct Blend {
  double share = 0;

  void operator()(double& mean, double next) const { mean += share * (next - mean); }

  void operator()(Counts& mean, const Counts& next) const {
    mean.add(mean, -share);
    mean.add(next, share);
  }

  void operator()(LineCounts& mean, const LineCounts& next) const { (*this)(mean.counts, next.counts); }

  void operator()(CostlyMath& mean, const CostlyMath& next) const {
    if (!mean.location.known()) mean.location = next.location;
    (*this)(mean.excess, next.excess);
  }

  // Both lists are sorted by `key`. An entry that one of them lacks counts as empty there.
  template <class Entry, class Key>
  void by_key(std::vector<Entry>& means, const std::vector<Entry>& next, Key Entry::* key) const {
    auto mean = means.begin();
    for (const Entry& entry : next) {
      for (; mean != means.end() && (*mean).*key < entry.*key; ++mean) (*this)(*mean, Entry{});
      if (mean == means.end() || (*mean).*key != entry.*key) {
        mean = means.emplace(mean);
        (*mean).*key = entry.*key;
      }
      (*this)(*mean++, entry);
    }
    for (; mean != means.end(); ++mean) (*this)(*mean, Entry{});
  }

  void operator()(std::vector<ArrayUse>& means, const std::vector<ArrayUse>& next) const {
    for (const bool written : {false, true}) {
      const auto alike = [&](const ArrayUse& array) { return array.written == written; };
      auto others = next | std::views::filter(alike);
      while (std::ranges::count_if(means, alike) < std::ranges::distance(others)) means.push_back({written});
      auto other = others.begin();
      for (ArrayUse& mean : means | std::views::filter(alike)) {
        const ArrayUse array = other == others.end() ? ArrayUse{} : *other++;
        for (const auto field :
             {&ArrayUse::bytes, &ArrayUse::burst_bytes, &ArrayUse::block_bytes, &ArrayUse::reach_bytes}) {
          (*this)(mean.*field, array.*field);
        }
      }
    }
  }

  void operator()(std::vector<GridPart>& means, std::vector<GridPart> next) const {
    means.resize(std::max(means.size(), next.size()));
    next.resize(means.size());
    for (std::size_t i = 0; i < means.size(); ++i) {
      (*this)(means[i].mean, next[i].mean);
      (*this)(means[i].heaviest, next[i].heaviest);
    }
  }

  void operator()(AtomicHotSpot& mean, const AtomicHotSpot& next) const {
    if (next.passes > mean.passes) mean.location = next.location;
    (*this)(mean.requests, next.requests);
    (*this)(mean.passes, next.passes);
    (*this)(mean.float_passes, next.float_passes);
  }
};

}  // namespace

void Counts::add(const Counts& other, double weight) {
  using Values = std::array<double, sizeof(Counts) / sizeof(double)>;
  auto totals = std::bit_cast<Values>(*this);
  const auto values = std::bit_cast<Values>(other);
  for (std::size_t i = 0; i < totals.size(); ++i) totals[i] += weight * values[i];
  *this = std::bit_cast<Counts>(totals);
}

void KernelProfile::average_in(const KernelProfile& next, std::uint64_t launches) {
  const Blend blend{1 / static_cast<double>(launches + 1)};
  blend(counts, next.counts);
  blend.by_key(lines, next.lines, &LineCounts::location);
  blend(sampled_fraction, next.sampled_fraction);
  blend(arrays, next.arrays);
  blend(footprint_bytes, next.footprint_bytes);
  for (std::size_t i = 0; i < reuse.size(); ++i) blend(reuse[i], next.reuse[i]);
  blend(spread, next.spread);
  blend(chain_skew, next.chain_skew);
  blend(atomic_hot_spot, next.atomic_hot_spot);
  blend.by_key(costly_math, next.costly_math, &CostlyMath::kind);
  blend(frame_bytes, next.frame_bytes);
  if (next.pressure.word_uses > pressure.word_uses) pressure.location = next.pressure.location;
  blend(pressure.live_words, next.pressure.live_words);
  blend(pressure.word_uses, next.pressure.word_uses);
}

void add_faults(std::vector<KernelFault>& faults, std::span<const KernelFault> more) {
  for (const KernelFault& fault : more) {
    const auto same = [&](const KernelFault& known) {
      return known.id == fault.id && known.location == fault.location;
    };
    if (std::ranges::none_of(faults, same)) faults.push_back(fault);
  }
}

}  // namespace warpgauge
