#pragma once

#include <sys/types.h>

#include <array>
#include <csignal>

namespace warpgauge {

// While this lives, Ctrl-C and its kin do not end warpgauge, so that it can still report and clean up.
class Interrupts {
 public:
  Interrupts();
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;
  ~Interrupts();

  // A terminal signals the child too. What another process sends to us alone is passed on. 0 stops that.
  static void forward_to(pid_t child);

  static int count();

 private:
  static constexpr std::array signals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
  std::array<struct sigaction, signals.size()> before_{};
};

}  // namespace warpgauge
