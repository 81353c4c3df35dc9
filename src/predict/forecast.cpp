#include "predict/forecast.hpp"

#include "base/error.hpp"
#include "model/machine.hpp"
#include "predict/notes.hpp"
#include "predict/obstacles.hpp"
#include "predict/program_time.hpp"

namespace warpgauge {
namespace predict {
namespace {

constexpr std::array<const char*, resource_count> resource_names = {"DRAM",    "L2",     "L1",      "atomics", "issue",
                                                                    "FP32",    "FP64",   "integer", "special", "tensor",
                                                                    "latency", "blocks", "launch"};

double ratio(double over, double under) { return under > 0 ? over / under : 1; }

// Adds up launch groups. Each speaks for the sum as far as its time goes.
class Tally {
 public:
  void add(const LaunchGroup& group, const Scaled& scaled) {
    const Seconds recorded = group.total_seconds(), predicted = recorded * scaled.factor.seconds;
    launches_ += group.launches();
    recorded_ += recorded;
    time_.add({predicted, recorded * scaled.factor.low_seconds, recorded * scaled.factor.high_seconds});
    by_basis_.at(static_cast<std::size_t>(scaled.basis)) += predicted;
    if (!scaled.model) return;
    model_.seconds += predicted;
    for (std::size_t i = 0; i < resource_count; ++i) {
      model_.busy[i] += predicted * std::min(scaled.model->busy[i] / scaled.model->seconds, 1.0);
    }
  }

  KernelForecast result(const std::string& name) const {
    const auto basis = static_cast<Basis>(std::ranges::max_element(by_basis_) - by_basis_.begin());
    KernelForecast sum{name, launches_, time_, basis, ratio(recorded_, time_.seconds)};
    if (model_.seconds <= time_.seconds / 2) return sum;
    constexpr double least_share = 0.005;
    for (std::size_t i = 0; i < resource_count; ++i) {
      const double share = model_.busy[i] / model_.seconds;
      if (share >= least_share) sum.shares.push_back({resource_names[i], share});
    }
    std::ranges::sort(sum.shares, std::greater{}, &Share::fraction);
    sum.limiter = resource_names.at(static_cast<std::size_t>(model_.limiter()));
    return sum;
  }

 private:
  std::uint64_t launches_ = 0;
  Seconds recorded_ = 0;
  Estimate time_;
  std::array<Seconds, names_of(Basis{}).size()> by_basis_{};
  Prediction model_;
};

using RecordedKernel = std::vector<RecordedGroup>;

void add_times(CardForecast& card, const Record& record, const std::vector<RecordedKernel>& kernels, const Gpu& gpu) {
  ProgramTime program(record, gpu);
  Tally all;
  for (const RecordedKernel& groups : kernels) {
    Tally own;
    for (const RecordedGroup& recorded : groups) {
      const Scaled scaled = recorded.scale_to(gpu);
      own.add(recorded.group, scaled);
      all.add(recorded.group, scaled);
      program.add_group(recorded.group, scaled.factor);
      check_group(card, recorded, scaled, gpu);
    }
    card.kernels.push_back(own.result(groups.front().kernel.name));
  }
  card.all_kernels = all.result("");
  card.program = program.estimate();
  card.program_speedup = ratio(program.recorded(), card.program.seconds);
}

void add_price(CardForecast& card, const std::optional<Price>& price) {
  constexpr Seconds hour = 3600;
  card.price = price;
  if (!price || !card.ranked || card.all_kernels.time.seconds <= 0 || card.program.seconds <= 0) return;
  card.work_per_dollar = hour / card.all_kernels.time.seconds / price->usd;
  card.program_work_per_dollar = hour / card.program.seconds / price->usd;
}

CardForecast describe_card(const Record& record, const Gpu& gpu) {
  const Gpu& source = record.gpus.front();
  const bool measured = record.origin == Origin::measured;
  const bool own = is_measured_on(record, gpu);
  return {.id = gpu.id,
          .name = gpu.name,
          .times = own ? "measured" : "predicted",
          .checked = own || (is_checked(gpu) && (!measured || is_checked(source))),
          .compute_ratio = gpu.fp32_flops() / source.fp32_flops(),
          .bandwidth_ratio = gpu.bandwidth / source.bandwidth,
          .memory_bytes = gpu.memory_bytes};
}

void require_launches(const Record& record) {
  const auto is_launch = [](const Failure& failure) { return failure.launch || failure.requested_bytes != 0; };
  if (record.gpus.empty() || (record.kernels.empty() && std::ranges::none_of(record.failures, is_launch))) {
    throw Error("{} launched no kernel, so there is nothing to predict", record.program.name);
  }
}

}  // namespace
}  // namespace predict

Forecast forecast(const Record& record, const std::vector<Gpu>& cards, const Prices& prices) {
  using namespace predict;
  require_launches(record);
  for (const auto* gpus : {&record.gpus, &cards})
    std::ranges::for_each(*gpus, machine_of);  // which says what is missing

  const Gpu& source = record.gpus.front();
  Forecast result{{record.program.name, source.name, record.origin, 0, ProgramTime(record, source).recorded(),
                   needed_bytes(record)},
                  notes_on(record, cards)};
  std::vector<RecordedKernel> kernels;
  for (const Kernel& kernel : record.kernels) {
    RecordedKernel& groups = kernels.emplace_back();
    for (const LaunchGroup& group : kernel.groups) {
      groups.emplace_back(record, kernel, group);
      result.baseline.kernel_seconds += group.total_seconds();
    }
  }
  for (const Gpu& gpu : cards) {
    CardForecast& card = result.cards.emplace_back(describe_card(record, gpu));
    add_times(card, record, kernels, gpu);
    card.ranked = card.launches_legal && holds(gpu, record.memory.peak_device_bytes);
    check_memory(card, record, gpu);
    check_failed_launches(card, record, gpu);
  }
  const bool any_can_run = std::ranges::any_of(result.cards, &CardForecast::can_run);
  for (std::size_t i = 0; i < cards.size(); ++i) {
    CardForecast& card = result.cards[i];
    if (any_can_run) card.ranked = card.can_run();
    add_price(card, prices.of(cards[i]));
  }
  std::ranges::stable_sort(result.cards, {}, [](const CardForecast& card) {
    return std::pair(!card.ranked, card.all_kernels.time.seconds);
  });
  return result;
}

}  // namespace warpgauge
