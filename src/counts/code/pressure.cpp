#include <algorithm>
#include <numeric>

#include "counts/code/passes.hpp"

namespace warpgauge::counts {
namespace {

constexpr Index long_life = 32;  // instructions; a value that lives for fewer is not worth spilling
constexpr double nearly_most = 0.7;

// From its first write to its last read, and through the whole of any loop that it enters or goes round.
Flow::Loop life_of(const Flow& flow, const Flow::Register& value) {
  Flow::Loop life{std::min(value.writers.front(), value.readers.front()),
                  std::max(value.writers.back(), value.readers.back())};
  for (const Flow::Loop& loop : flow.loops) {
    if (life.first < loop.first && loop.holds(life.last)) life.last = loop.last;
  }
  return life;
}

// Constants and parameters need no register.
bool takes_register(const Flow& flow, const Flow::Register& value) {
  if (value.writers.empty() || value.readers.empty()) return false;
  const ptx::Instruction& writer = flow[value.writers[0]];
  return value.writers.size() > 1 || (writer.space != ptx::Space::param && !flow.reads[value.writers[0]].empty());
}

}  // namespace

double find_pressure(const Flow& flow, std::span<Entry> entries) {
  std::vector<float> alive(flow.size() + 1);
  for (std::size_t number = 0; number < flow.registers.size(); ++number) {
    const Flow::Register& value = flow.registers[number];
    if (!takes_register(flow, value)) continue;
    const std::uint32_t whole_words = (ptx::size_of(flow.function.registers[number]) + 3) / 4;
    const auto words = static_cast<float>(whole_words);
    const Flow::Loop life = life_of(flow, value);
    alive[life.first] += words;
    alive[life.last] -= words;
    if (life.last - life.first < long_life) continue;

    // A spilled value is stored once, and loaded again for each use that is far from the last.
    for (const Index writer : value.writers) entries[writer].long_lived_uses += words;
    std::optional<Index> loaded;
    for (const Index reader : value.readers) {
      if (!loaded || reader - *loaded >= long_life) entries[reader].long_lived_uses += words;
      loaded = reader;
    }
  }
  std::partial_sum(alive.begin(), alive.end(), alive.begin());
  const double most = *std::ranges::max_element(alive);
  for (Index index = 0; index < flow.size(); ++index) entries[index].crowded = alive[index] >= nearly_most * most;
  return most;
}

}  // namespace warpgauge::counts
