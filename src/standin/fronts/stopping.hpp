#pragma once

#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "events/settings.hpp"
#include "probe/probe.hpp"

namespace warpgauge::standin {

inline constexpr int stopped_status = 2;

// Without `warpgauge run` around it, a note would go nowhere.
inline void tell(events::Note::Effect effect, const std::string& sentence) {
  probe::send(events::Note{effect}, sentence);
  if (std::getenv(events::folder_variable) == nullptr) std::fprintf(stderr, "warpgauge: %s\n", sentence.c_str());
}

// Not through _exit, which the probe would report as the program's own doing.
[[noreturn]] inline void end_process(int status) {
  std::fflush(nullptr);
  syscall(SYS_exit_group, status);
  __builtin_unreachable();
}

[[noreturn]] inline void stop_for_driver(const std::string& who, const char* advice = "") {
  tell(events::Note::Effect::fatal,
       who + " needs the NVIDIA driver, and so a GPU: the emulator stands in only for libcudart and cuBLAS." + advice);
  end_process(stopped_status);
}

// PyTorch would get far with the runtime alone, or with its own copy of it, before anything had its name.
inline void stop_if_pytorch() {
  if (dlopen("libc10_cuda.so", RTLD_LAZY | RTLD_NOLOAD) != nullptr) stop_for_driver("PyTorch");
}

}  // namespace warpgauge::standin
