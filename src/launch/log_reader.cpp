#include "launch/log_reader.hpp"

#include <csignal>

#include "base/error.hpp"

namespace warpgauge {
namespace fs = std::filesystem;
namespace {

Nanoseconds lag_at(const events::LogHeader& header, Nanoseconds real) {
  const Nanoseconds paused_since = header.paused_since;
  return header.clock_lag + (paused_since != 0 ? real - paused_since : 0);
}

}  // namespace

LogReader::~LogReader() {
  for (const auto& [path, log] : logs_) {
    log.file->header.closed = true;  // a process that outlives us must not wait for room
    events::close_log(log.file);
  }
}

// The log lies in the program's memory, where a stray write can reach it, so nothing in it is trusted.
std::size_t LogReader::drain(Log& log) {
  events::LogFile& file = *log.file;
  const std::uint64_t begin = log.position, end = file.header.written.load(std::memory_order_acquire);
  try {
    while (log.position != end && !log.damaged) {
      events::Envelope envelope{};
      file.copy_out(log.position, &envelope, sizeof envelope);
      const std::uint64_t size = std::uint64_t{envelope.event_size} + envelope.text_size, left = end - log.position;
      if (left > events::LogFile::capacity || sizeof envelope + size > left) throw Error("an event overruns the log");
      buffer_.resize(size);
      file.copy_out(log.position + sizeof envelope, buffer_.data(), size);
      log.position += sizeof envelope + size;
      const std::string_view event(buffer_.data(), envelope.event_size), text(event.end(), envelope.text_size);
      recorder_.add(log.number, envelope.type, event, text);
      if (observer_) observer_(file.header.process, envelope.type, event, text);
    }
  } catch (const Error&) {
    log.damaged = true;
  }
  file.header.consumed.store(end, std::memory_order_release);
  lost_events_ |= log.damaged || file.header.lost_events;
  return log.position - begin;
}

// A script may run thousands of programs, and each log is megabytes.
void LogReader::retire_finished() {
  constexpr std::size_t kept = 8;
  for (auto entry = logs_.begin(); entry != logs_.end() && logs_.size() > kept;) {
    auto& [path, log] = *entry;
    if (kill(log.file->header.process, 0) == 0 || errno != ESRCH || drain(log) != 0) {
      ++entry;
      continue;
    }
    retired_lag_ += log.file->header.clock_lag;
    events::close_log(log.file);
    fs::remove(path);
    entry = logs_.erase(entry);
  }
}

std::size_t LogReader::drain() {
  retire_finished();
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (entry.path().extension() != events::log_suffix || logs_.contains(entry.path())) continue;
    if (events::LogFile* file = events::open_log(entry.path().c_str())) {
      logs_.emplace(entry.path(), Log{file, recorder_.add_log(file->header.process)});
    }
  }
  std::size_t bytes = 0;
  for (auto& [path, log] : logs_) bytes += drain(log);
  return bytes;
}

void LogReader::interrupt() {
  for (const auto& [path, log] : logs_) log.file->header.interrupted = true;
}

std::optional<LogReader::Progress> LogReader::progress() const {
  for (const auto& [path, log] : logs_) {
    const events::LogHeader& header = log.file->header;
    const auto total = static_cast<double>(header.progress_total);
    if (total == 0) continue;
    const std::string what(header.progress_what.begin(), header.progress_what.end());
    return Progress{what.substr(0, what.find('\0')), static_cast<double>(header.progress_done) / total};
  }
  return std::nullopt;
}

Ending LogReader::ending(int root_process, Nanoseconds real_end, bool program_time) const {
  Ending ending{.root_process = root_process, .time = real_end, .lost_events = lost_events_};
  Nanoseconds lag = retired_lag_;
  for (const auto& [path, log] : logs_) {
    const events::LogHeader& header = log.file->header;
    ending.skipped_exit_handlers |= header.process == root_process && header.skipped_exit_handlers;
    lag += lag_at(header, real_end);
  }
  if (program_time) ending.time -= lag;
  return ending;
}

}  // namespace warpgauge
