#include "events/log.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <climits>
#include <cstdio>
#include <cstring>

namespace warpgauge::events {
namespace {

LogFile* map_and_close(int file, bool whole) {
  void* memory = whole ? mmap(nullptr, sizeof(LogFile), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
  close(file);
  return memory == MAP_FAILED ? nullptr : static_cast<LogFile*>(memory);
}

}  // namespace

// The wait is counted in naps, not by a clock, so that a job stopped with Ctrl-Z loses nothing. It ends only if the
// parent has died.
bool LogFile::wait_for_room(std::uint64_t end) {
  constexpr int nap_microseconds = 200, patience = 100'000;
  for (int naps = 0; end - header.consumed.load(std::memory_order_acquire) > capacity; ++naps) {
    if (header.closed || naps == patience) {
      header.closed = header.lost_events = true;
      return false;
    }
    usleep(nap_microseconds);
  }
  return true;
}

std::uint64_t LogFile::copy_in(std::uint64_t position, const void* from, std::size_t size) {
  if (size == 0) return position;
  const std::size_t offset = position % capacity, first = std::min(size, capacity - offset);
  std::memcpy(&ring[offset], from, first);
  std::memcpy(ring.data(), static_cast<const char*>(from) + first, size - first);
  return position + size;
}

void LogFile::copy_out(std::uint64_t position, void* to, std::size_t size) const {
  const std::size_t offset = position % capacity, first = std::min(size, capacity - offset);
  std::memcpy(to, &ring[offset], first);
  std::memcpy(static_cast<char*>(to) + first, ring.data(), size - first);
}

void LogFile::append(Type type, const void* event, std::size_t size, std::string_view text) {
  if (text.size() > max_text) {
    header.lost_events = true;
    return;
  }
  const Envelope envelope{type, static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(text.size())};
  std::uint64_t position = header.written.load(std::memory_order_relaxed);
  if (!wait_for_room(position + sizeof envelope + size + text.size())) return;
  position = copy_in(position, &envelope, sizeof envelope);
  position = copy_in(position, event, size);
  header.written.store(copy_in(position, text.data(), text.size()), std::memory_order_release);
}

LogFile* create_log(const char* folder) {
  std::array<char, PATH_MAX> path;
  std::snprintf(path.data(), path.size(), "%s/XXXXXX%s", folder, log_suffix);
  const int file = mkostemps(path.data(), static_cast<int>(std::strlen(log_suffix)), O_CLOEXEC);
  if (file < 0) return nullptr;
  // Reserving the blocks now keeps a full disk from becoming a SIGBUS in the program later.
  LogFile* log = map_and_close(file, posix_fallocate(file, 0, sizeof(LogFile)) == 0);
  if (log != nullptr) log->header.process = getpid();
  return log;
}

LogFile* open_log(const char* path) {
  const int file = open(path, O_RDWR | O_CLOEXEC);
  if (file < 0) return nullptr;
  LogFile* log = map_and_close(file, lseek(file, 0, SEEK_END) == sizeof(LogFile));
  if (log == nullptr || log->header.process != 0) return log;
  close_log(log);
  return nullptr;
}

void close_log(LogFile* log) { munmap(log, sizeof(LogFile)); }

}  // namespace warpgauge::events
