#pragma once

#include <vector>

#include "record/host.hpp"

namespace warpgauge::recorder {

struct PhaseTimes {
  std::array<Nanoseconds, phase_count> times{};

  Nanoseconds& operator[](Phase phase) { return times[static_cast<std::size_t>(phase)]; }
  Nanoseconds operator[](Phase phase) const { return times[static_cast<std::size_t>(phase)]; }
  PhaseTimes since(const PhaseTimes& earlier) const;
};

// Gives every instant to one phase, from spans that come in the order of their starts.
class WallTime {
 public:
  // With `scoped`, idle time counts only while a scope is open.
  WallTime(Nanoseconds from, Nanoseconds until, bool scoped) : now_(from), until_(until), scopes_(scoped ? 0 : 1) {}

  void add(Nanoseconds start, Nanoseconds end, Phase phase, bool host_blocked = false);
  void change_scopes(Nanoseconds time, int step);
  void advance_to(Nanoseconds time);

  bool in_scope() const { return scopes_ > 0; }
  const PhaseTimes& so_far() const { return totals_; }
  TimeBreakdown breakdown() const;

 private:
  struct Active {
    Nanoseconds end;
    Phase phase;
    bool host_blocked;
  };

  std::vector<Active> active_;
  Nanoseconds now_, until_;
  int scopes_;
  PhaseTimes totals_;
  Nanoseconds blocked_ = 0, overlapped_ = 0;
};

}  // namespace warpgauge::recorder
