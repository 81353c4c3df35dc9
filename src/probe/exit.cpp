#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>

#include "probe/state.hpp"

namespace warpgauge::probe {
namespace {

std::atomic<void (*)()> finisher = nullptr;
pid_t owner = 0;  // a forked or vforked child must not finish for its parent

void finish() {
  if (getpid() != owner) return;
  if (const auto function = finisher.exchange(nullptr)) function();
}

[[noreturn]] void exit_at_once(int status) {
  if (events::LogHeader* header = log_header(); header != nullptr && getpid() == owner) {
    header->skipped_exit_handlers = true;
    if (!this_thread().busy) finish();
  }
  for (;;) syscall(SYS_exit_group, status);
}

}  // namespace

void before_exit(void (*finish_process)()) {
  owner = getpid();
  finisher = finish_process;
  std::atexit(finish);
}

}  // namespace warpgauge::probe

PROBE_EXPORT void _exit(int status) { warpgauge::probe::exit_at_once(status); }
PROBE_EXPORT void _Exit(int status) noexcept { warpgauge::probe::exit_at_once(status); }
