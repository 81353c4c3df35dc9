#include "standin/device/call.hpp"

#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <mutex>
#include <set>

#include "model/host_costs.hpp"
#include "standin/device/device.hpp"
#include "standin/fronts/stopping.hpp"

namespace warpgauge::standin {
namespace {

using Effect = events::Note::Effect;
constexpr int interrupted_status = 128 + SIGINT;

// Recursive, since the process may exit from inside a call.
std::recursive_mutex one_at_a_time;
Call* active = nullptr;
std::uint32_t correlations = 0;
pid_t attached_process = 0;  // 0 before the first call, and after the last report

void report_the_rest() {
  if (attached_process != getpid()) return;
  attached_process = 0;
  device().flush_output();
  device().log.report_all();
  probe::send(events::Detach{probe::now(), device().emulation_wall, device().emulation_cpu});
}

// The exit may come from a signal handler, or while another thread is in a kernel: then the record stays partial.
void finish() {
  const std::unique_lock lock(one_at_a_time, std::try_to_lock);
  if (lock && (active == nullptr || !active->pause)) report_the_rest();
}

// As with CUDA, a child of fork cannot use its parent's context.
void disown_after_fork() {
  new (&one_at_a_time) std::recursive_mutex;
  active = nullptr;
  device().error = cudaErrorInitializationError;
  device().output.clear();
}

[[noreturn]] void leave(int status) {
  report_the_rest();
  end_process(status);
}

[[noreturn]] void stop(const char* name, const std::string& sentence) {
  probe::send(events::Failure{.call = probe::intern(name),
                              .error = probe::intern(error_name(cudaErrorNotSupported)),
                              .site = probe::call_site(true)});
  note(sentence, Effect::fatal);
  leave(stopped_status);
}

void attach() {
  static bool attached = false;
  if (attached) return;
  attached = true;
  probe::send(events::Attach{cuda_version, 0});
  stop_if_pytorch();
  device();
  attached_process = getpid();
  probe::before_exit(finish);
  pthread_atfork(nullptr, nullptr, disown_after_fork);
}

// Runs the body as the current call, and returns its error.
cudaError_t run(const char* name, Body body, ErrorNamer namer) {
  const std::lock_guard lock(one_at_a_time);
  if (active != nullptr) return cudaErrorNotPermitted;  // from inside a stream's callback
  Call call{name};
  call.pause.emplace();
  active = &call;
  cudaError_t error = cudaSuccess;
  try {
    body();
  } catch (const Refusal& refusal) {
    error = refusal.error;
    call.failure.call = probe::intern(name);
    call.failure.error = probe::intern((namer != nullptr ? namer : error_name)(error));
    call.failure.site = probe::call_site(true);
    probe::send(call.failure);
    if (namer == nullptr) last_error() = error;
  } catch (const std::exception& problem) {
    stop(name, problem.what());
  }
  active = nullptr;
  return error;
}

}  // namespace

Call& current_call() { return *active; }

cudaError_t call(const char* name, CallKind kind, Body body, ErrorNamer namer) {
  const auto timed = [&] {
    attach();
    end_if_interrupted();
    events::Call& event = active->event;
    event = {.start = probe::now(), .kind = kind, .name = probe::intern(name), .correlation = ++correlations};
    device().check_health();
    device().create_context();
    spend(kind == CallKind::launch ? host_costs.launch_call : host_costs.other_call);
    body();
    event.end = probe::now();
    event.site = probe::call_site();
    probe::send_call(event);
  };
  return run(name, timed, namer);
}

cudaError_t query(const char* name, Body body) {
  const auto attached = [&] {
    attach();
    body();
  };
  return run(name, attached, nullptr);
}

void prepare(const char* name, Body body) { run(name, body, nullptr); }

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

void note(const std::string& sentence, Effect effect) {
  static auto& told = *new std::set<std::string>;
  if (told.insert(sentence).second) tell(effect, sentence);
}

void end_if_interrupted() {
  if (probe::interrupted()) leave(interrupted_status);
}

void stop_uncovered(const char* name, const char* use) {
  const std::lock_guard lock(one_at_a_time);
  stop(name, fmt::format("The emulator does not cover {}{}, so the run stopped there. Run this program on a GPU.", name,
                         use));
}

}  // namespace warpgauge::standin
