// Ways for a process to end, or to become several.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "scenarios.cuh"

void work_and_wait() {
  work<<<1, 32>>>(device_floats(32), 1000);
  cudaDeviceSynchronize();
}

void crash() {
  work_and_wait();
  raise(SIGSEGV);
}

// The GPU is never idle, and has done some hundreds of the launches.
void crash_while_busy() {
  float* values = device_floats(32);
  for (int i = 0; i < 900; ++i) work<<<1, 32>>>(values, 1000000);
  sleep(1);
  raise(SIGSEGV);
}

void exit_at_once() {
  work_and_wait();
  _exit(7);
}

void fail() {
  work_and_wait();
  exit(3);
}

void reset() {
  work_and_wait();
  cudaDeviceReset();
  work_and_wait();
  cudaDeviceReset();
}

void leave_running() { work<<<1, 32>>>(device_floats(32), 1000000); }

// As if the user had sent warpgauge a Ctrl-C.
void interrupted() {
  work_and_wait();
  kill(getppid(), SIGINT);
  sleep(60);
}

void children() {
  for (int i = 0; i < 2; ++i) {
    if (fork() != 0) continue;
    work_and_wait();
    _exit(0);
  }
  while (wait(nullptr) > 0) continue;
  work_and_wait();
  if (fork() == 0) exit(0);  // after CUDA has started
  wait(nullptr);
}

int main(int argc, char** argv) {
  return run_scenario(argc, argv,
                      {{"crash", crash},
                       {"crash_while_busy", crash_while_busy},
                       {"exit_at_once", exit_at_once},
                       {"fail", fail},
                       {"reset", reset},
                       {"leave_running", leave_running},
                       {"interrupted", interrupted},
                       {"children", children}});
}
