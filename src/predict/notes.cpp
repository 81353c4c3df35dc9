#include "predict/notes.hpp"

#include <fmt/core.h>

#include "predict/scaling.hpp"

namespace warpgauge::predict {
namespace {

using Notes = std::vector<std::string>;

void note_gaps_in_run(Notes& notes, const Record& record) {
  const auto failed_launch = [](const Failure& failure) { return failure.launch.has_value(); };
  if (std::ranges::any_of(record.failures, failed_launch)) {
    notes.emplace_back(
        "Launches failed in the record. They are checked on each card, but no time includes their work.");
  }
  if (!std::ranges::all_of(record.failures, failed_launch)) {
    notes.emplace_back("CUDA calls failed in the record, so it may lack work. `warpgauge report` explains them.");
  }
  if (record.program.exit_code != 0) {
    notes.push_back(fmt::format("The program ended with status {}, so it may lack work.", record.program.exit_code));
  }
  if (record.partial || record.narrowing.any()) {
    notes.emplace_back("The record covers only part of the run, and so do these times.");
  }
  if (record.gpus.size() > 1) {
    notes.push_back(fmt::format("The program used {} cards, and is given as many of each kind.", record.gpus.size()));
  }
}

void note_gaps_in_counts(Notes& notes, const Record& record, const std::vector<Gpu>& cards) {
  Seconds total = 0, uncounted = 0;
  bool lacks_builds = false;
  for (const Kernel& kernel : record.kernels) {
    for (const LaunchGroup& group : kernel.groups) {
      total += group.total_seconds();
      uncounted += group.profile ? 0 : group.total_seconds();
    }
    const LaunchGroup& first = kernel.groups.front();
    const auto lacks_build = [&](const Gpu& card) {
      return card.architecture.compute_capability != record.gpus.at(first.gpu).architecture.compute_capability &&
             build_for(kernel, first.mangled_name, card) == nullptr;
    };
    lacks_builds |= first.profile && first.has_shape() && std::ranges::any_of(cards, lacks_build);
  }
  if (uncounted > 0) {
    notes.push_back(
        fmt::format("{} of the kernels' time has no counts. It gets the range between the cards' compute and bandwidth "
                    "ratios, and is not checked for double precision.",
                    format_percent(uncounted / total)));
  }
  if (lacks_builds) {
    notes.emplace_back("The record lacks some kernels' registers on other architectures, so they keep its own.");
  }
}

void note_cards(Notes& notes, const Record& record, const std::vector<Gpu>& cards) {
  if (!std::ranges::all_of(cards, is_modelled)) {
    notes.emplace_back("Cards older than Pascal get the range between their compute and bandwidth ratios.");
  }
  const bool unchecked_anchor = record.origin == Origin::measured && !is_checked(record.gpus.front());
  if (unchecked_anchor || !std::ranges::all_of(cards, is_checked)) {
    notes.emplace_back(
        "The model was checked against real programs on Hopper only. Ranges that involve another architecture, marked "
        "*, are wider.");
  }
  for (const Gpu& card : cards) {
    if (!is_modelled(card) || card.l2_bytes != 0) continue;
    notes.push_back(fmt::format("The size of the {}'s L2 is unknown, so no data is taken to stay there.", card.name));
  }
}

}  // namespace

Notes notes_on(const Record& record, const std::vector<Gpu>& cards) {
  Notes notes;
  note_gaps_in_run(notes, record);
  note_gaps_in_counts(notes, record, cards);
  note_cards(notes, record, cards);
  notes.emplace_back("Each card gets the recorded launch shapes and the same host.");
  return notes;
}

}  // namespace warpgauge::predict
