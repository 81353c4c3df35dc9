#include "launch/recorder.hpp"

#include <cstring>
#include <deque>
#include <set>
#include <span>

#include "base/error.hpp"
#include "events/versions.hpp"
#include "gpus/catalogue.hpp"
#include "launch/recorder/analysis.hpp"
#include "launch/recorder/completeness.hpp"
#include "record/names.hpp"

namespace warpgauge {

using namespace recorder;
using events::CallKind;

namespace {

// For the time in a call that nothing else claims.
Phase phase_of(CallKind kind) {
  switch (kind) {
    case CallKind::launch: return Phase::launches;
    case CallKind::copy: return Phase::copies;
    case CallKind::wait: return Phase::waiting;
    case CallKind::allocate_device:
    case CallKind::allocate_pinned:
    case CallKind::allocate_managed:
    case CallKind::release: return Phase::allocation;
    case CallKind::startup: return Phase::startup;
    case CallKind::shutdown: return Phase::shutdown;
    case CallKind::load_module: return Phase::modules;
    default: return Phase::other_calls;
  }
}

bool issues_work(CallKind kind) {
  return kind == CallKind::launch || kind == CallKind::copy || kind == CallKind::queued_copy || kind == CallKind::fill;
}

}  // namespace

class Recorder::State {
 public:
  State(Record outline, Nanoseconds start, bool sampling)
      : record_(std::move(outline)), analysis_(start, record_.narrowing), sampling_(sampling) {}

  template <class... Events>
  void dispatch(ProcessState& process, events::Type type, std::string_view bytes, std::string_view text) {
    const auto take_as = [&]<class Event>(Event event) {
      if (type != Event::type || bytes.size() != sizeof event) return false;
      std::memcpy(&event, bytes.data(), bytes.size());
      take(process, event, text);
      return true;
    };
    if (!(take_as(Events{}) || ...))
      throw Error("an event of type {} has {} bytes", static_cast<int>(type), bytes.size());
  }

  Record finish(const Program& program, const Ending& ending) {
    for (ProcessState& process : processes) {
      for (OpenRange& left_open : process.ranges) {
        left_open.paused = 0;
        analysis_.add_range(process, left_open, ending.time);
      }
      if (process.id == ending.root_process && process.detached_at && record_.origin == Origin::measured) {
        analysis_.add(process, *process.detached_at,
                      HostSpan{ending.time, Phase::shutdown, static_cast<std::uint32_t>(process.id)});
      }
    }
    record_.program = program;
    record_.program.processes = std::ranges::count(processes, true, &ProcessState::attached);
    if (record_.program.processes == 0) record_.gpus.clear();
    if (record_.gpus.empty() && !cards_.empty()) record_.gpus.push_back(cards_.front().gpu);
    analysis_.finish(record_, ending.time, sampling_);
    note_gaps(record_, processes, ending);
    name_place_of_stop();
    return std::move(record_);
  }

  std::deque<ProcessState> processes;
  std::string fatal_error;

 private:
  struct Card {
    std::array<char, 16> uuid;
    Gpu gpu;
    std::optional<std::uint32_t> number;  // in the record, once it has been used
  };

  // When the stand-in stops at a call that it does not cover, that call's failure is its last.
  void name_place_of_stop() {
    if (fatal_error.empty() || record_.failures.empty()) return;
    const Failure& last = record_.failures.back();
    if (last.error != "cudaErrorNotSupported") return;
    if (last.location.known()) fatal_error = fmt::format("{}: {}", format_location(last.location), fatal_error);
    record_.failures.pop_back();
  }

  Name name_of(const ProcessState& process, events::TextId id) {
    const auto found = process.texts.find(id);
    return found != process.texts.end() ? found->second : &*names_.emplace().first;
  }

  static const Site* site_of(const ProcessState& process, events::SiteId id) {
    const auto found = process.sites.find(id);
    return found != process.sites.end() ? found->second : nullptr;
  }

  std::uint32_t gpu_of(const ProcessState& process, std::uint32_t device) {
    const auto found = process.devices.find(device);
    if (found == process.devices.end()) {
      if (record_.gpus.empty()) record_.gpus.push_back({.name = "an unknown GPU"});
      return 0;
    }
    Card& card = cards_[found->second];
    if (!card.number) {
      card.number = record_.gpus.size();
      record_.gpus.push_back(card.gpu);
    }
    return *card.number;
  }

  void take(ProcessState& process, const events::Text& event, std::string_view text) {
    process.texts[event.id] = &*names_.emplace(text).first;
  }

  void take(ProcessState& process, const events::Site& event, std::string_view traceback) {
    if (process.sites.contains(event.id)) return;
    std::vector<Site::Frame> frames;
    for (const events::Frame& frame :
         std::span(event.frames).first(std::min<std::size_t>(event.depth, event.frames.size()))) {
      if (frame.module != 0) frames.push_back({name_of(process, frame.module), frame.offset});
    }
    if (const Site* site = analysis_.sites.add(std::move(frames), traceback)) process.sites[event.id] = site;
  }

  void take(ProcessState& process, const events::Attach& event, std::string_view /*text*/) {
    process.attached = true;
    if (record_.origin != Origin::measured) return;
    record_.software.driver_cuda = events::format_version(event.driver_version);
    record_.software.cupti = events::format_version(event.cupti_version);
  }

  void take(ProcessState& process, const events::Detach& event, std::string_view /*text*/) {
    process.detached_at = event.time;
    if (!record_.emulation) return;
    record_.emulation->wall_seconds += to_seconds(event.emulation_wall);
    record_.emulation->cpu_seconds += to_seconds(event.emulation_cpu);
  }

  void take(ProcessState& process, const events::Device& event, std::string_view name) {
    const auto known = std::ranges::find(cards_, event.uuid, &Card::uuid);
    process.devices[event.index] = known - cards_.begin();
    if (known != cards_.end()) return;
    cards_.push_back({event.uuid, identify({.name = std::string(name),
                                            .architecture = {event.compute_capability},
                                            .multiprocessors = event.multiprocessors,
                                            .clock_hz = event.clock_hz,
                                            .memory_bytes = event.memory_bytes,
                                            .l2_bytes = event.l2_bytes,
                                            .bandwidth = event.bandwidth})});
  }

  void take(ProcessState& process, const events::Call& call, std::string_view /*text*/) {
    const Name name = name_of(process, call.name);
    const Site* site = site_of(process, call.site);
    RangeNode* range = Ranges::current(process, call.thread);
    Issuer* issuer = issues_work(call.kind) ? &process.add_issuer(call.correlation) : nullptr;
    if (issuer != nullptr) *issuer = {call.start, call.end, name, site, range, call.address, call.kernel != 0};
    if (call.kernel != 0) {
      process.last_kernel = name_of(process, call.kernel);
      if (site != nullptr) analysis_.kernels.add_site(process.last_kernel, site);
      if (issuer != nullptr) ++process.untimed_launches;
    }
    PacingTracker::on_call(process, call, name, site, issuer);
    ClockReadTracker::on_call(process.threads[call.thread], call);
    analysis_.host.track_memory(process, call);
    if (!analysis_.ranges.selects(range)) return;
    analysis_.add(process, call.start,
                  HostSpan{call.end, phase_of(call.kind), call.thread, name, site, events::blocks(call.kind)});
  }

  void take(ProcessState& process, const events::Interlude& event, std::string_view /*text*/) {
    analysis_.add(process, event.start, HostSpan{event.end, std::min(event.phase, Phase::host), event.thread});
  }

  void take(ProcessState& process, const events::Kernel& event, std::string_view /*text*/) {
    analysis_.add(process, event.run.start,
                  KernelRun{event, name_of(process, event.name), gpu_of(process, event.run.device)});
  }

  void take(ProcessState& process, const events::Copy& event, std::string_view /*text*/) {
    analysis_.add(process, event.run.start, CopyRun{event, gpu_of(process, event.run.device)});
  }

  void take(ProcessState& process, const events::Failure& event, std::string_view /*text*/) {
    const Site* site = site_of(process, event.site);
    Failure failure{.call = *name_of(process, event.call),
                    .error = *name_of(process, event.error),
                    .kernel = function_name(*name_of(process, event.kernel)),
                    .gpu = gpu_of(process, event.device),
                    .requested_bytes = event.requested_bytes};
    if (is_kernel_error(failure.error)) {
      if (std::exchange(process.kernel_failed, true)) return;
      failure.kernel = process.last_kernel != nullptr ? function_name(*process.last_kernel) : "";
    } else if (event.is_launch) {
      failure.launch = event.launch;
      if (sampling_) analysis_.kernels.forget_faults(name_of(process, event.kernel), event.launch.shape);
    } else if (site != nullptr && site->from_library()) {
      return;  // libraries probe, and handle or report what fails
    }
    analysis_.host.add_failure(std::move(failure), site);
  }

  void take(ProcessState& process, const events::Range& event, std::string_view name) {
    if (event.opens) {
      if (analysis_.ranges.open(process, event, name).node->selected)
        analysis_.add(process, event.time, ScopeChange{1});
    } else if (const auto closed = Ranges::close(process, event)) {
      analysis_.add_range(process, *closed, event.time);
    }
  }

  static void take(ProcessState& process, const events::ClockRead& event, std::string_view /*text*/) {
    PacingTracker::on_clock_read(process.threads[event.thread]);
    ClockReadTracker::on_read(process, event, site_of(process, event.site));
  }

  void take(ProcessState& process, const events::DebugKernel& event, std::string_view /*text*/) {
    analysis_.kernels.mark_debug(name_of(process, event.name));
  }

  void take(ProcessState& process, const events::KernelReport& event, std::string_view json) {
    analysis_.kernels.add_report(name_of(process, event.name), event.shape, kernel_report_from_json(json));
  }

  void take(ProcessState& /*process*/, const events::Note& event, std::string_view text) {
    using Effect = events::Note::Effect;
    constexpr std::size_t max_notes = 20;
    if (event.effect == Effect::results_void) {
      if (record_.emulation) record_.emulation->results_void = true;
      return;
    }
    if (event.effect == Effect::fatal && fatal_error.empty()) fatal_error = text;
    record_.partial |= event.effect != Effect::none;
    if (record_.notes.size() < max_notes && std::ranges::count(record_.notes, text) == 0)
      record_.notes.emplace_back(text);
  }

  Record record_;
  Analysis analysis_;
  bool sampling_;
  std::set<std::string, std::less<>> names_;
  std::vector<Card> cards_;
};

Recorder::Recorder(Record outline, Nanoseconds start, bool sampling)
    : state_(std::make_unique<State>(std::move(outline), start, sampling)) {}

Recorder::~Recorder() = default;

std::size_t Recorder::add_log(int process) {
  state_->processes.emplace_back(process);
  return state_->processes.size() - 1;
}

void Recorder::add(std::size_t log, events::Type type, std::string_view event, std::string_view text) {
  using namespace events;
  state_->dispatch<Call, events::Kernel, Copy, Interlude, events::Site, events::Range, ClockRead, Text, Attach, Detach,
                   Device, events::Failure, DebugKernel, events::KernelReport, Note>(state_->processes.at(log), type,
                                                                                     event, text);
}

const std::string& Recorder::fatal_error() const { return state_->fatal_error; }

Record Recorder::finish(const Program& program, const Ending& ending) { return state_->finish(program, ending); }

}  // namespace warpgauge
