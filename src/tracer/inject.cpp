// The driver calls InitializeInjection at the start of cuInit, in the library that CUDA_INJECTION64_PATH names.

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "events/settings.hpp"
#include "tracer/activity.hpp"
#include "tracer/calls.hpp"
#include "tracer/own_work.hpp"
#include "tracer/window.hpp"

namespace warpgauge::tracer {
namespace {

constexpr Nanoseconds millisecond = 1'000'000;
constexpr Nanoseconds flush_period = 100 * millisecond;
constexpr Nanoseconds wait_for_last_work = 1000 * millisecond;  // a program may exit with kernels still running

struct Flusher {
  std::atomic<bool> ending = false, ended = false;
  sem_t wake;
};

template <class Done>
bool wait_until(Done done, Nanoseconds patience) {
  for (const Nanoseconds deadline = probe::real_now() + patience; !done(); usleep(200)) {
    if (probe::real_now() > deadline) return false;
  }
  return true;
}

// The one thread that the tracer adds. It also does the last flush, so that a program which ends from a signal
// handler, in the middle of a CUDA call, waits a bounded time for it and cannot deadlock.
void flush_until_the_end() {
  auto& flusher = lasting<Flusher>();
  while (!flusher.ending && probe::real_now() < window().until) {
    const Nanoseconds next = probe::real_now() + flush_period;
    const timespec deadline{next / (1000 * millisecond), next % (1000 * millisecond)};
    if (sem_clockwait(&flusher.wake, CLOCK_MONOTONIC, &deadline) != 0) flush_activity();
  }
  if (!flusher.ending) {
    stop_tracing_calls();
    stop_tracing_activity();
  }
  wait_until(flush_activity, wait_for_last_work);
  flush_all_activity();
  flusher.ended = true;
}

void finish() {
  auto& flusher = lasting<Flusher>();
  const Nanoseconds start = probe::real_now();
  flusher.ending = true;
  sem_post(&flusher.wake);
  if (!wait_until([&] { return flusher.ended.load(); }, 3 * wait_for_last_work)) return;
  const Nanoseconds end = probe::real_now();
  probe::send(events::Interlude{start, end, Phase::warpgauge, probe::thread_id()});
  probe::send(events::Detach{end});
}

// The program's signals must go to the program's threads.
void start_flusher() {
  sem_init(&lasting<Flusher>().wake, 0, 0);
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread(flush_until_the_end).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void attach() {
  const HiddenWork hidden;
  const int cupti_release = cupti_version();
  start_tracing_calls();
  start_tracing_activity();
  probe::send(events::Attach{driver_version(), cupti_release});
  start_flusher();
  probe::before_exit(finish);
}

}  // namespace
}  // namespace warpgauge::tracer

extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  using namespace warpgauge;
  static std::atomic<bool> attached = false;
  try {
    if (std::getenv(events::folder_variable) != nullptr && !attached.exchange(true)) tracer::attach();
  } catch (const std::exception& error) {
    probe::send(events::Note{events::Note::Effect::fatal}, std::string("Nothing was traced: ") + error.what() + ".");
  }
  return 1;
}
