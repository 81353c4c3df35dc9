#pragma once

#include <memory>

#include "events/events.hpp"
#include "record/record.hpp"

namespace warpgauge {

// How a run ended, in the time of its events.
struct Ending {
  int root_process = 0;
  Nanoseconds time = 0;
  bool interrupted = false, skipped_exit_handlers = false, lost_events = false;
};

// Turns events into a record as they come, in memory that does not grow with the run.
class Recorder {
 public:
  // `outline` has the origin, the narrowing and, under emulation, the card. `sampling` says that the tracer tries to
  // get counts.
  Recorder(Record outline, Nanoseconds start, bool sampling);
  ~Recorder();

  // Returns the number by which `add` knows the new log.
  std::size_t add_log(int process);

  // A log's events must come in its order. One of the wrong size throws.
  void add(std::size_t log, events::Type type, std::string_view event, std::string_view text);

  // Set if warpgauge could not do its job.
  const std::string& fatal_error() const;

  // Everything but findings and quoted sources.
  Record finish(const Program& program, const Ending& ending);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace warpgauge
