#pragma once

#include <map>

#include "launch/recorder/process_state.hpp"
#include "record/record.hpp"

namespace warpgauge::recorder {

// Totals of calls, copies, allocations and failures.
class HostTable {
 public:
  void add_call(Name name, Seconds time, const Site* site);
  void add_copy(const ProcessState& process, const events::Copy& copy, Seconds time, const Issuer* issuer);
  void track_memory(const ProcessState& process, const events::Call& call);

  // `failure` is complete but for its place, its count and the memory in use.
  void add_failure(Failure failure, const Site* site);

  void finish(Record& record, Sites& sites) const;

 private:
  template <class Group>
  struct Tally {
    Group group;
    SiteTally sites;
  };
  using Buffer = std::pair<int, std::uint64_t>;  // a process and an address in it

  std::map<Name, Tally<CallGroup>> calls_;
  std::map<std::pair<Direction, MemoryKind>, Tally<CopyGroup>> copies_;
  std::vector<std::pair<Failure, const Site*>> failures_;
  std::map<Buffer, std::uint64_t> allocations_, pageable_buffers_;
  std::uint64_t allocated_bytes_ = 0;
  MemoryUse memory_;
};

}  // namespace warpgauge::recorder
