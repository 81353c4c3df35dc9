#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#include <cerrno>
#include <span>

#include "events/allowance.hpp"
#include "probe/modules.hpp"

namespace warpgauge::probe {
namespace {

events::Allowance walking{.head_start = 5'000'000, .run_time_per_spent = 100};

_Unwind_Reason_Code add_frame(_Unwind_Context* context, void* data) {
  auto& site = *static_cast<events::Site*>(data);
  const std::uintptr_t return_address = _Unwind_GetIP(context);
  if (return_address == 0) return _URC_END_OF_STACK;
  const auto* call = reinterpret_cast<const void*>(return_address - 1);
  if (owner_of(call) >= Owner::driver) return _URC_NO_REASON;
  site.frames[site.depth++] = frame_of(call);
  return site.depth < site.frames.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// Python's crash reporter writes a thread's stack to a file, and needs neither the interpreter's lock nor memory.
struct PythonStack {
  void* (*thread_state)() = nullptr;
  void (*dump)(int, void*) = nullptr;

  PythonStack() {
    thread_state = reinterpret_cast<decltype(thread_state)>(dlsym(RTLD_DEFAULT, "PyGILState_GetThisThreadState"));
    dump = reinterpret_cast<decltype(dump)>(dlsym(RTLD_DEFAULT, "_Py_DumpTraceback"));
    dlerror();
  }

  std::string_view read(std::span<char> buffer) const {
    void* state = thread_state != nullptr && dump != nullptr ? thread_state() : nullptr;
    const int file = state != nullptr ? memfd_create("traceback", MFD_CLOEXEC) : -1;
    if (file < 0) return {};
    dump(file, state);
    const ssize_t size = pread(file, buffer.data(), buffer.size(), 0);
    close(file);
    return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
  }
};

events::SiteId walk_stack() {
  static const PythonStack python;
  events::Site site{};
  _Unwind_Backtrace(add_frame, &site);
  std::array<char, 4096> buffer;
  const std::string_view traceback = python.read(buffer);

  site.id = std::hash<std::string_view>()(traceback);
  for (const events::Frame& frame : std::span(site.frames.data(), site.depth)) {
    constexpr std::uint64_t odd_multiplier = 0x9e3779b97f4a7c15;
    site.id = (site.id ^ frame.offset ^ std::uint64_t{frame.module} << 40) * odd_multiplier;
  }
  send(site, traceback);
  return site.id;
}

}  // namespace

events::SiteId call_site(bool needed) {
  const Nanoseconds start = real_now();
  if ((!needed && !walking.allows(start)) || this_thread().busy) return 0;
  const int program_errno = errno;
  const events::SiteId id = walk_stack();
  const Nanoseconds end = real_now();
  if (!needed) walking.spend(start, end);
  if (!emulating()) send(events::Interlude{start, end, Phase::warpgauge, thread_id()});
  errno = program_errno;
  return id;
}

}  // namespace warpgauge::probe
