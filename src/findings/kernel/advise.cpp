#include "counts/library_headers.hpp"
#include "findings/kernel/rules.hpp"
#include "findings/kernel_advice.hpp"
#include "model/machine.hpp"

namespace warpgauge {
namespace {

using advice::Advice;
using advice::Subject;

constexpr double near_limit = 0.8;
constexpr double worth_saying = 0.1;  // of a kernel's time

struct Rule {
  const char* id;
  std::optional<Advice> (*apply)(const Subject&);
  bool about_shape = false;
};

constexpr std::array rules = {
    Rule{"small-grid", advice::small_grid, true},
    Rule{"tail-wave", advice::tail_wave, true},
    Rule{"partial-warp", advice::partial_warp, true},
    Rule{"low-occupancy", advice::low_occupancy, true},
    Rule{"uncoalesced", advice::uncoalesced},
    Rule{"bank-conflicts", advice::bank_conflicts},
    Rule{"atomic-contention", advice::atomic_contention},
    Rule{"local-memory", advice::local_memory},
    Rule{"divergence", advice::divergence},
    Rule{"accidental-fp64", advice::accidental_fp64},
    Rule{"slow-math", advice::slow_math},
};

// The groups that the model can speak about: a record may come from a card that it knows too little of.
std::vector<Subject> subjects_of(const Record& record, const Kernel& kernel) {
  std::vector<Subject> subjects;
  for (const LaunchGroup& group : kernel.groups) {
    if (group.gpu >= record.gpus.size() || !(group.mean_seconds() > 0) || group.shape.grid.volume() == 0) continue;
    const Gpu& gpu = record.gpus[group.gpu];
    if (can_model(gpu) && occupancy_of(gpu, group.shape, group.resources).blocks_per_sm > 0) {
      subjects.emplace_back(gpu, kernel, group);
    }
  }
  return subjects;
}

// Bytes that come along in a sector and are never used do not bring a kernel to the memory's limit.
bool memory_is_the_limit(const Subject& subject) {
  if (!subject.counted()) return false;
  const Counts& counts = subject.profile().counts;
  const double useful = std::min(counts.dram_read_bytes, sector_bytes * counts.needed_load_sectors) +
                        std::min(counts.dram_write_bytes, sector_bytes * counts.needed_store_sectors);
  const Seconds needed = std::min(subject.prediction()[Resource::dram], useful / machine_of(subject.gpu).dram_rate);
  return needed >= near_limit * subject.group.mean_seconds();
}

// The saving is that of all the groups, and the words are those of the one that gains the most.
std::optional<Finding> apply(const Rule& rule, const Kernel& kernel, const std::vector<Subject>& subjects) {
  Advice best;
  Seconds total = 0;
  for (const Subject& subject : subjects) {
    const bool applies = rule.about_shape ? !kernel.library && !subject.group.mixed_shapes : subject.counted();
    if (!applies || memory_is_the_limit(subject)) continue;
    std::optional<Advice> advice = rule.apply(subject);
    if (!advice || !(advice->saves > 0)) continue;
    if (kernel.library && (!advice->source.known() || is_library_header(advice->source.file))) continue;
    total += advice->saves;
    if (advice->saves > best.saves) best = std::move(*advice);
  }
  if (total == 0) return std::nullopt;
  return Finding{rule.id, kernel.name, best.source, best.evidence, best.fix, total};
}

// Latency, starting blocks and launching are no hardware that a kernel could be making good use of.
std::optional<KernelLimit> nearest_limit(const std::vector<Subject>& subjects) {
  Prediction total;
  for (const Subject& subject : subjects) {
    if (!subject.counted()) continue;
    total.seconds += subject.group.total_seconds();
    for (std::size_t i = 0; i < static_cast<std::size_t>(Resource::latency); ++i) {
      total.busy.at(i) += subject.prediction().busy.at(i) * static_cast<double>(subject.group.launches());
    }
  }
  if (total.seconds == 0) return std::nullopt;
  return KernelLimit{describe(total.limiter()), std::min(total.share(total.limiter()), 1.0)};
}

struct Assessment {
  std::optional<KernelLimit> limit;
  std::vector<Finding> findings;
};

// A resource that is kept busy with avoidable work is no limit.
Assessment assess(const Record& record, const Kernel& kernel) {
  const std::vector<Subject> subjects = subjects_of(record, kernel);
  Assessment assessment{nearest_limit(subjects)};
  bool avoidable = false;
  for (const Rule& rule : rules) {
    if (std::optional<Finding> finding = apply(rule, kernel, subjects)) {
      avoidable |= finding->saves_seconds >= worth_saying * kernel.total_seconds();
      assessment.findings.push_back(std::move(*finding));
    }
  }
  if (assessment.limit && assessment.limit->fraction >= near_limit && !avoidable) {
    assessment.limit->reached = true;
    assessment.findings.clear();
  }
  return assessment;
}

}  // namespace

std::optional<KernelLimit> limit_of(const Record& record, const Kernel& kernel) { return assess(record, kernel).limit; }

std::vector<Finding> advise(const Record& record, const Kernel& kernel) { return assess(record, kernel).findings; }

}  // namespace warpgauge
