#pragma once

// A process's event log: a ring in a mapped file. The process appends and the parent drains as it goes, so neither
// memory nor disk grows with the run, and whatever was appended survives a crash.

#include <atomic>
#include <cstddef>
#include <string_view>

#include "events/events.hpp"

namespace warpgauge::events {

inline constexpr const char* log_suffix = ".log";

struct LogHeader {
  static constexpr std::size_t cache_line = 64;

  // Written by the process.
  std::atomic<std::int32_t> process;  // set last: 0 means that the file is not ready
  std::atomic<bool> lost_events, skipped_exit_handlers;
  std::atomic<Nanoseconds> clock_lag, paused_since;  // the program's time is min(real, paused_since) - clock_lag
  std::atomic<std::uint64_t> progress_done, progress_total;
  std::array<std::atomic<char>, 64> progress_what;
  alignas(cache_line) std::atomic<std::uint64_t> written;

  // Written by the parent.
  alignas(cache_line) std::atomic<std::uint64_t> consumed;
  std::atomic<bool> interrupted, closed;
};

struct Envelope {
  Type type;
  std::uint32_t event_size, text_size;
};

struct LogFile {
  static constexpr std::size_t capacity = std::size_t{4} << 20;
  static constexpr std::size_t max_text = capacity / 2;

  LogHeader header;
  std::array<char, capacity> ring;

  // Waits while the ring is full. One thread at a time.
  void append(Type type, const void* event, std::size_t size, std::string_view text);

  void copy_out(std::uint64_t position, void* to, std::size_t size) const;

 private:
  bool wait_for_room(std::uint64_t end);
  std::uint64_t copy_in(std::uint64_t position, const void* from, std::size_t size);
};

// Both give nullptr on failure. Neither allocates.
LogFile* create_log(const char* folder);
LogFile* open_log(const char* path);

void close_log(LogFile* log);

}  // namespace warpgauge::events
