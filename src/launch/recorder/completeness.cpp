#include "launch/recorder/completeness.hpp"

#include <fmt/core.h>

#include <cstring>

namespace warpgauge::recorder {
namespace {

std::string early_end(const Record& record, const Ending& ending) {
  const int signal = record.program.signal;
  if (ending.interrupted) return "The run was interrupted.";
  if (signal != 0) return fmt::format("The program was ended by signal {} ({}).", signal, strsignal(signal));
  return ending.skipped_exit_handlers ? "The program ended through _exit, without its exit handlers." : "";
}

std::string nothing_selected(const Record& record) {
  const Narrowing& asked = record.narrowing;
  if (!asked.range.empty() && record.ranges.empty()) return fmt::format("No NVTX range matches '{}'.", asked.range);
  if (!asked.kernel.empty() && record.kernels.empty()) return fmt::format("No kernel matches '{}'.", asked.kernel);
  return asked.delay > 0 && record.time.wall() == 0 ? "The program ended before the delay was over." : "";
}

}  // namespace

void note_gaps(Record& record, const std::deque<ProcessState>& processes, const Ending& ending) {
  std::int64_t untimed = 0;
  std::size_t unfinished = 0;
  bool kernel_failed = false;
  for (const ProcessState& process : processes) {
    untimed += process.untimed_launches;
    unfinished += process.attached && !process.detached_at ? 1 : 0;
    kernel_failed |= process.kernel_failed;
  }

  std::vector<std::string> reasons;
  if (std::string reason = early_end(record, ending); !reason.empty()) reasons.push_back(std::move(reason));
  const bool explained = record.partial || !reasons.empty();
  if (record.program.processes == 0 && !record.partial) reasons.emplace_back("The program never used CUDA.");
  if (unfinished != 0 && !explained) {
    reasons.push_back(fmt::format("{} that used CUDA crashed, called exec or outlived the program.",
                                  count_of(unfinished, "process", "processes")));
  }
  if (untimed > 0) {
    const bool cut_short = explained || unfinished != 0 || kernel_failed;
    reasons.push_back(fmt::format("There is no time for {}{}.", count_of(untimed, "launch", "launches"),
                                  cut_short ? ", cut short by a failure or by the end"
                                            : ": either the program left before they finished, or another profiler in "
                                              "it (such as torch.profiler) took over CUPTI"));
  }
  if (ending.lost_events) reasons.emplace_back("Some events were lost.");
  record.partial |= !reasons.empty();
  record.notes.insert(record.notes.begin(), reasons.begin(), reasons.end());
  if (std::string note = nothing_selected(record); !note.empty()) record.notes.push_back(std::move(note));
}

}  // namespace warpgauge::recorder
