#include "counts/profile.hpp"

#include <cmath>
#include <map>
#include <numeric>

namespace warpgauge::counts {
namespace {

using emulator::Executions;
using emulator::InstructionId;

constexpr std::size_t most_lines = 200;

void round_all(Counts& counts) {
  each_field(counts, [](const char*, double& value) { value = std::round(value); });
}

Executions executions_of(const std::array<std::pair<const Tally*, double>, 2>& strata, InstructionId id) {
  double warps = 0, lanes = 0;
  for (const auto& [tally, weight] : strata) {
    warps += weight * static_cast<double>(tally->executions[id].warps);
    lanes += weight * static_cast<double>(tally->executions[id].lanes);
  }
  return {static_cast<std::uint64_t>(std::llround(warps)), static_cast<std::uint64_t>(std::llround(lanes))};
}

// Adds up the instructions by source line, and by kind of costly math.
class Accountant {
 public:
  Accountant(const Sample& sample, std::vector<double> site_bytes)
      : listing_(sample.listing),
        strata_(sample.strata()),
        site_bytes_(std::move(site_bytes)),
        lines_(listing_.lines.size()),
        spill_uses_(listing_.lines.size()) {
    for (InstructionId id = 0; id < listing_.entries.size(); ++id) executions_.push_back(executions_of(strata_, id));
    for (InstructionId id = 0; id < listing_.entries.size(); ++id) {
      const Entry& entry = listing_.entries[id];
      if (executions_[entry.issued_with].warps == 0) continue;
      add_instruction(id, lines_[entry.line]);
      if (entry.costly) add_excess(id, *entry.costly, entry.excess);
      if (entry.stray_double) add_excess(id, MathKind::stray_double, *entry.stray_double);
      if (entry.crowded) spill_uses_[entry.line] += entry.long_lived_uses * static_cast<double>(executions_[id].warps);
    }
  }

  void fill(KernelProfile& profile) {
    for (std::size_t line = 0; line < lines_.size(); ++line) {
      profile.counts.add(lines_[line]);
      profile.pressure.word_uses += spill_uses_[line];
      if (lines_[line].warp_instructions == 0) continue;
      round_all(lines_[line]);
      if (listing_.lines[line].known()) profile.lines.push_back({listing_.lines[line], lines_[line]});
    }
    round_all(profile.counts);
    profile.pressure.live_words = listing_.live_words;
    profile.pressure.location = listing_.lines[std::ranges::max_element(spill_uses_) - spill_uses_.begin()];
    for (auto& [kind, math] : math_) {
      round_all(math.excess);
      const auto worst = std::ranges::max_element(math.by_line, {}, [](const auto& line) { return line.second; });
      profile.costly_math.push_back({kind, listing_.lines[worst->first], math.excess});
    }
  }

 private:
  struct Math {
    Counts excess;
    std::map<std::uint32_t, double> by_line;
  };

  // A loop is entered no less often for being unrolled.
  float unrolled_share(InstructionId id, std::optional<InstructionId> before_loop) const {
    if (!before_loop || executions_[id].warps == 0) return 1;
    const float entries =
        static_cast<float>(executions_[*before_loop].warps) / static_cast<float>(executions_[id].warps);
    return std::clamp(entries, 1.0F / further_unrolling, 1.0F);
  }

  void add_instruction(InstructionId id, Counts& counts) const {
    const Entry& entry = listing_.entries[id];
    const auto warps = static_cast<double>(executions_[id].warps);
    (entry.work * unrolled_share(id, entry.overhead_of_loop)).add_to(counts, executions_[entry.issued_with]);
    entry.flops.add_to(counts, executions_[id]);
    counts.chain_steps += warps * entry.chain.steps;
    counts.chain_shared_waits += warps * entry.chain.shared_waits;
    counts.chain_global_waits += warps * entry.chain.global_waits * unrolled_share(id, entry.waits_of_loop);
    counts.barriers += entry.barrier ? warps : 0;
    if (entry.site == 0) return;
    bool written = false;
    for (const auto& [tally, weight] : strata_) {
      counts.add(tally->sites[entry.site].counts, weight * tally->scale_of(listing_, entry.site));
      written |= tally->sites[entry.site].reach.written;
    }
    (written ? counts.dram_write_bytes : counts.dram_read_bytes) += site_bytes_[entry.site];
  }

  void add_excess(InstructionId id, MathKind kind, const Work& excess) {
    const Entry& entry = listing_.entries[id];
    const Executions& executions = executions_[entry.issued_with];
    Math& math = math_[kind];
    if (kind == MathKind::large_angle) {
      add_instruction(id, math.excess);
    } else {
      excess.add_to(math.excess, executions);
    }
    math.by_line[entry.line] += (excess.issue + excess.fp64) * static_cast<double>(executions.warps);
  }

  const Listing& listing_;
  std::array<std::pair<const Tally*, double>, 2> strata_;
  std::vector<double> site_bytes_;
  std::vector<Executions> executions_;
  std::vector<Counts> lines_;
  std::vector<double> spill_uses_;  // by line
  std::map<MathKind, Math> math_;
};

// Most of an instruction's steps are off the critical path, so the chains shrink as the instruction stream does.
void shorten_chains(KernelProfile& profile) {
  for (CostlyMath& math : profile.costly_math) {
    if (math.kind == MathKind::large_angle) continue;
    const double share = math.excess.warp_instructions / profile.counts.warp_instructions;
    math.excess.chain_steps = std::round(share * profile.counts.chain_steps);
  }
}

void keep_heaviest(std::vector<LineCounts>& lines) {
  if (lines.size() <= most_lines) return;
  std::ranges::nth_element(lines, lines.begin() + most_lines, std::greater{}, [](const LineCounts& line) {
    const Counts& counts = line.counts;
    return counts.warp_instructions + counts.load_sectors + counts.store_sectors + counts.shared_passes;
  });
  lines.resize(most_lines);
  std::ranges::sort(lines, {}, &LineCounts::location);
}

double in_hundredths(double value) { return std::round(100 * value) / 100; }

std::vector<GridPart> spread_of(const Sample& sample) {
  constexpr double alike = 1.2;
  auto parts = sample.inner.parts;
  double mean = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    parts[i].add(sample.edges.parts[i]);
    for (const auto& [tally, weight] : sample.strata())
      mean += weight * static_cast<double>(tally->parts[i].instructions);
  }
  mean /= static_cast<double>(sample.shape.grid.volume());
  std::vector<GridPart> spread;
  for (const PartTally& part : parts) {
    const auto relative = [&](std::uint64_t instructions, std::uint64_t blocks) {
      return part.blocks == 0 ? 1
                              : in_hundredths(static_cast<double>(instructions) / static_cast<double>(blocks) / mean);
    };
    spread.push_back({relative(part.instructions, part.blocks), relative(part.heaviest, 1)});
  }
  if (!(std::ranges::max(spread, {}, &GridPart::heaviest).heaviest > alike)) spread.clear();
  return spread;
}

double chain_skew_of(const Sample& sample, const Counts& counts) {
  double excess = 0;
  for (const auto& [tally, weight] : sample.strata()) {
    if (tally->traced_blocks == 0) continue;
    excess +=
        weight * static_cast<double>(tally->blocks()) * tally->chain_excess / static_cast<double>(tally->traced_blocks);
  }
  const Chain all{static_cast<float>(counts.chain_steps), static_cast<float>(counts.chain_shared_waits),
                  static_cast<float>(counts.chain_global_waits)};
  const double mean = all.length() / static_cast<double>(sample.shape.warps_per_block());
  return mean > 0 ? in_hundredths(1 + excess / mean) : 1;
}

// A place that several of the sampled blocks went to is one that the others go to as well.
AtomicHotSpot hot_spot_of(const Sample& sample) {
  const auto strata = sample.strata();
  const auto& [tally, weight] = sample.inner.atomic_places.empty() ? strata[0] : strata[1];
  AtomicHotSpot hottest;
  for (const auto& [number, place] : tally->atomic_places) {
    const bool shared = place.several_blocks || (tally != &sample.edges && sample.edges.atomic_places.contains(number));
    const double scale =
        shared ? weight * tally->scale_of(sample.listing, sample.listing.entries[place.instruction].site) : 1;
    const auto scaled = [&](std::uint64_t count) { return std::round(scale * static_cast<double>(count)); };
    const std::uint64_t passes = std::reduce(place.passes.begin(), place.passes.end());
    if (scaled(passes) <= hottest.passes) continue;
    const bool floats = ptx::is_float(sample.listing.kernel.instructions[place.instruction].instruction->type());
    hottest = {sample.listing.location(place.instruction), scaled(place.requests), scaled(passes),
               floats ? scaled(std::ranges::max(place.passes)) : 0};
  }
  return hottest;
}

}  // namespace

std::array<std::pair<const Tally*, double>, 2> Sample::strata() const {
  const auto all = static_cast<double>(shape.grid.volume());
  const auto outer = static_cast<double>(edges.blocks()), others = static_cast<double>(inner.blocks());
  if (others == 0) return {{{&edges, all / outer}, {&inner, 0}}};
  return {{{&edges, 1}, {&inner, (all - outer) / others}}};
}

KernelProfile profile_of(const Sample& sample, emulator::DeviceMemory& memory) {
  KernelProfile profile;
  profile.sampled_fraction =
      static_cast<double>(sample.watched_blocks()) / static_cast<double>(sample.shape.grid.volume());
  profile.frame_bytes = sample.listing.kernel.local_bytes;
  if (sample.listing.entries.empty()) return profile;
  Accountant(sample, find_arrays(sample, memory, profile)).fill(profile);
  shorten_chains(profile);
  keep_heaviest(profile.lines);
  profile.spread = spread_of(sample);
  profile.chain_skew = chain_skew_of(sample, profile.counts);
  profile.atomic_hot_spot = hot_spot_of(sample);
  return profile;
}

}  // namespace warpgauge::counts
