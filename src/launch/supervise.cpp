#include "launch/supervise.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <utility>

#include "base/progress.hpp"
#include "events/channel.hpp"
#include "events/settings.hpp"
#include "launch/log_reader.hpp"
#include "launch/signals.hpp"

namespace warpgauge {
namespace {

constexpr Seconds suggest_sampling_after = 30, grace_after_interrupt = 2;
constexpr int interrupts_that_kill = 3;

Nanoseconds monotonic_now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void set_window(Command& command, const Narrowing& narrowing, Nanoseconds start) {
  if (narrowing.delay == 0 && narrowing.duration == 0) return;
  const Nanoseconds from = start + to_nanoseconds(narrowing.delay);
  const Nanoseconds until = narrowing.duration > 0 ? from + to_nanoseconds(narrowing.duration) : INT64_MAX;
  command.environment[events::window_variable] = fmt::format("{} {}", from, until);
}

// The socket is made here, so that it is there before the program can ask for it.
std::unique_ptr<Process> start_sampler(const Setup& setup) {
  const Descriptor socket(events::listen_at(setup.folder / events::sampler_socket));
  if (socket.get() < 0) return nullptr;
  const Command sampler{{private_folder() / "warpgauge_sampler"}, {{events::folder_variable, setup.folder}}};
  return std::make_unique<Process>(sampler, socket.get(), STDERR_FILENO);
}

// Shows what the emulator is doing, and ends it if it does not heed Ctrl-C.
class Watch {
 public:
  Watch(const RunRequest& request, bool emulating, Nanoseconds start)
      : suggestion_(emulating && !request.sample ? request.sample_command : ""), emulating_(emulating), start_(start) {}

  void update(LogReader& logs, const Process& program) {
    const Seconds elapsed = to_seconds(monotonic_now() - start_);
    const std::optional<LogReader::Progress> progress = logs.progress();
    progress ? bar_.show(progress->what, progress->fraction) : bar_.clear();
    if (progress && elapsed > suggest_sampling_after && !suggestion_.empty()) {
      bar_.clear();
      fmt::print(stderr, "warpgauge: for a quicker report, emulate only some blocks:\n  {}\n",
                 std::exchange(suggestion_, ""));
    }
    if (Interrupts::count() == 0) return;
    logs.interrupt();
    if (!interrupted_at_) interrupted_at_ = elapsed;
    const bool overdue = emulating_ && elapsed - *interrupted_at_ > grace_after_interrupt;
    if (overdue || Interrupts::count() >= interrupts_that_kill) kill(program.id(), SIGKILL);
  }

 private:
  ProgressBar bar_;
  std::string suggestion_;
  bool emulating_;
  Nanoseconds start_;
  std::optional<Seconds> interrupted_at_;
};

Exit follow(Process& program, LogReader& logs, Watch watch) {
  constexpr int nap_milliseconds = 5;
  constexpr std::size_t backlog = events::LogFile::capacity / 8;
  // This wakes us the moment that the program ends. On a kernel without it, poll only naps.
  const Descriptor handle(static_cast<int>(syscall(SYS_pidfd_open, program.id(), 0)));
  for (;;) {
    pollfd ended{handle.get(), POLLIN, 0};
    poll(&ended, 1, logs.drain() > backlog ? 0 : nap_milliseconds);
    if (const std::optional<Exit> exit = program.poll()) return *exit;
    watch.update(logs, program);
  }
}

}  // namespace

RunResult supervise(Command command, const RunRequest& request, const Setup& setup, Record outline) {
  const bool emulating = setup.emulated.has_value(), sampling = !emulating && request.counts;
  const std::unique_ptr<Process> sampler = sampling ? start_sampler(setup) : nullptr;
  Program description = outline.program;
  const Nanoseconds start = monotonic_now();
  set_window(command, request.narrowing, start);
  Recorder recorder(std::move(outline), start, sampling);
  LogReader logs(setup.folder, recorder, request.on_event);

  Process program(command);
  Interrupts::forward_to(program.id());
  const Exit exit = follow(program, logs, Watch(request, emulating, start));
  const Nanoseconds end = monotonic_now();
  Interrupts::forward_to(0);
  logs.drain();

  description.exit_code = exit.code;
  description.signal = exit.signal;
  Ending ending = logs.ending(program.id(), end, emulating);
  ending.interrupted = Interrupts::count() != 0;
  return {recorder.finish(description, ending), recorder.fatal_error()};
}

}  // namespace warpgauge
