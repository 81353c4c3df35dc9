// The helper that emulates samples of real launches. `warpgauge run` starts it with a listening socket as its standard
// output. Each traced process gets a child of its own, so a failure here costs counts and nothing else.

#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "sampler/session.hpp"

int main() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int ignored : {SIGINT, SIGQUIT, SIGCHLD}) std::signal(ignored, SIG_IGN);
  for (;;) {
    const int connection = accept(STDOUT_FILENO, nullptr, nullptr);
    if (connection < 0 && errno != EINTR) return 1;
    warpgauge::events::Channel channel(connection);
    if (connection < 0 || fork() != 0) continue;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    warpgauge::sampler::serve(channel);
    _exit(0);
  }
}
