#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <mutex>
#include <unordered_map>

#include "events/settings.hpp"
#include "probe/state.hpp"

namespace warpgauge::probe {
namespace {

struct TextHash : std::hash<std::string_view> {
  using is_transparent = void;
};
using Texts = std::unordered_map<std::string, events::TextId, TextHash, std::equal_to<>>;

SpinLock lock;  // for all below
events::LogFile* log_file = nullptr;
bool tried_to_open = false;
Texts* texts = nullptr;  // never freed: CUDA calls go on after static destructors have run

void write_text(events::TextId id, std::string_view text) {
  const events::Text event{id};
  log_file->append(events::Text::type, &event, sizeof event, text);
}

bool ensure_open() {
  if (std::exchange(tried_to_open, true)) return log_file != nullptr;
  const int program_errno = errno;
  const char* folder = std::getenv(events::folder_variable);
  log_file = folder != nullptr ? events::create_log(folder) : nullptr;
  if (log_file != nullptr && texts != nullptr) {  // ids that were handed out before a fork stay good
    for (const auto& [text, id] : *texts) write_text(id, text);
  }
  errno = program_errno;
  return log_file != nullptr;
}

void start_afresh_in_child() {
  if (log_file != nullptr) events::close_log(log_file);
  log_file = nullptr;
  tried_to_open = false;
  this_thread().id = 0;
  lock.unlock();
}

[[maybe_unused]] const int fork_handlers =
    pthread_atfork([] { lock.lock(); }, [] { lock.unlock(); }, start_afresh_in_child);

}  // namespace

ThreadState& this_thread() {
  // The other models of thread-local storage may allocate at first use.
  __attribute__((tls_model("initial-exec"))) static thread_local ThreadState state;
  return state;
}

std::uint32_t thread_id() {
  ThreadState& thread = this_thread();
  return thread.id != 0 ? thread.id : thread.id = gettid();
}

bool emulating() {
  static const bool set = std::getenv(events::emulate_variable) != nullptr;
  return set;
}

events::LogHeader* log_header() { return log_file != nullptr ? &log_file->header : nullptr; }

events::TextId new_text_id() {
  static std::atomic<events::TextId> last = 0;
  return ++last;
}

void append(events::Type type, const void* event, std::size_t size, std::string_view text) {
  if (this_thread().busy) return;
  const std::lock_guard guard(lock);
  if (ensure_open()) log_file->append(type, event, size, text);
}

void send_call(events::Call call) {
  call.thread = thread_id();
  send(call);
  ThreadState& thread = this_thread();
  thread.called_since_read = true;
  if (call.kind == events::CallKind::launch) thread.launch_pending = true;
  if (events::blocks(call.kind)) thread.launch_pending = false;
}

events::TextId intern(std::string_view text) {
  if (text.empty() || this_thread().busy) return 0;
  const std::lock_guard guard(lock);
  if (texts == nullptr) texts = new Texts;
  if (const auto known = texts->find(text); known != texts->end()) return known->second;
  const events::TextId id = new_text_id();
  if (ensure_open()) write_text(id, text);
  texts->emplace(text, id);
  return id;
}

void show_progress(std::string_view what, std::uint64_t done, std::uint64_t total) {
  events::LogHeader* header = log_header();
  if (header == nullptr) return;
  for (std::size_t i = 0; i < header->progress_what.size(); ++i) {
    header->progress_what[i].store(i < what.size() ? what[i] : '\0', std::memory_order_relaxed);
  }
  header->progress_done = done;
  header->progress_total = total;
}

bool interrupted() { return log_file != nullptr && log_file->header.interrupted; }

}  // namespace warpgauge::probe
