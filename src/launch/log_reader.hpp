#pragma once

#include <filesystem>
#include <map>

#include "events/log.hpp"
#include "launch/recorder.hpp"
#include "launch/run.hpp"

namespace warpgauge {

// Follows the logs that appear in a folder, and hands their events to a recorder.
class LogReader {
 public:
  struct Progress {
    std::string what;
    double fraction;
  };

  LogReader(std::filesystem::path folder, Recorder& recorder, EventObserver observer)
      : folder_(std::move(folder)), recorder_(recorder), observer_(std::move(observer)) {}
  LogReader(const LogReader&) = delete;
  LogReader& operator=(const LogReader&) = delete;
  ~LogReader();

  // Returns the bytes read.
  std::size_t drain();

  void interrupt();
  std::optional<Progress> progress() const;

  // With `program_time`, the end is by the program's own clocks.
  Ending ending(int root_process, Nanoseconds real_end, bool program_time) const;

 private:
  struct Log {
    events::LogFile* file;
    std::size_t number;
    std::uint64_t position = 0;
    bool damaged = false;
  };

  std::size_t drain(Log& log);
  void retire_finished();

  std::filesystem::path folder_;
  Recorder& recorder_;
  EventObserver observer_;
  std::map<std::filesystem::path, Log> logs_;
  std::string buffer_;
  Nanoseconds retired_lag_ = 0;
  bool lost_events_ = false;
};

}  // namespace warpgauge
