#include "launch/signals.hpp"

#include <atomic>

namespace warpgauge {
namespace {

std::atomic<pid_t> target = 0;
std::atomic<int> received = 0;

void on_signal(int signal, siginfo_t* info, void* /*context*/) {
  ++received;
  if (const pid_t child = target; child != 0 && info->si_code != SI_KERNEL) kill(child, signal);
}

}  // namespace

Interrupts::Interrupts() {
  received = 0;
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (std::size_t i = 0; i < signals.size(); ++i) {
    sigaction(signals[i], nullptr, &before_[i]);
    if (before_[i].sa_handler != SIG_IGN) sigaction(signals[i], &action, nullptr);  // nohup's choice stands
  }
}

Interrupts::~Interrupts() {
  target = 0;
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &before_[i], nullptr);
}

void Interrupts::forward_to(pid_t child) { target = child; }
int Interrupts::count() { return received; }

}  // namespace warpgauge
