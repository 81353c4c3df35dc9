#include "launch/recorder/host_table.hpp"

namespace warpgauge::recorder {
namespace {

constexpr std::size_t max_buffers = 100'000, max_failures = 50;

}  // namespace

void HostTable::add_call(Name name, Seconds time, const Site* site) {
  auto& [calls, sites] = calls_[name];
  ++calls.count;
  calls.seconds += time;
  sites.add(site, time);
}

void HostTable::add_copy(const ProcessState& process, const events::Copy& copy, Seconds time, const Issuer* issuer) {
  auto& [copies, sites] = copies_[{copy.direction, copy.memory}];
  copies = {copy.direction, copy.memory, copies.count + 1, copies.bytes + copy.bytes, copies.seconds + time};
  if (issuer != nullptr) sites.add(issuer->site, time);
  if (copy.memory != MemoryKind::pageable || !copies.crosses_bus()) return;

  // A buffer that cannot be recognised counts as new, which never overstates what pinning would save.
  const Buffer buffer{process.id, issuer != nullptr ? issuer->host_address : 0};
  const bool recognised =
      buffer.second != 0 && (pageable_buffers_.size() < max_buffers || pageable_buffers_.contains(buffer));
  std::uint64_t untracked = 0;
  std::uint64_t& seen = recognised ? pageable_buffers_[buffer] : untracked;
  if (copy.bytes > seen) memory_.pageable_buffer_bytes += copy.bytes - std::exchange(seen, copy.bytes);
}

void HostTable::track_memory(const ProcessState& process, const events::Call& call) {
  const bool allocates =
      call.kind == events::CallKind::allocate_device || call.kind == events::CallKind::allocate_managed;
  if (!allocates && call.kind != events::CallKind::release) return;
  if (const auto earlier = allocations_.extract({process.id, call.address})) allocated_bytes_ -= earlier.mapped();
  if (!allocates || call.address == 0) return;
  allocated_bytes_ += allocations_[{process.id, call.address}] = call.bytes;
  memory_.peak_device_bytes = std::max(memory_.peak_device_bytes, allocated_bytes_);
}

void HostTable::add_failure(Failure failure, const Site* site) {
  for (auto& [known, known_site] : failures_) {
    const bool same = known.call == failure.call && known.error == failure.error && known.kernel == failure.kernel;
    if (same && (site == known_site || site == nullptr)) {
      ++known.count;
      return;
    }
  }
  failure.count = 1;
  failure.allocated_bytes = allocated_bytes_;
  if (failures_.size() < max_failures) failures_.emplace_back(std::move(failure), site);
}

void HostTable::finish(Record& record, Sites& sites) const {
  for (const auto& [name, tally] : calls_) {
    record.calls.push_back({*name, tally.group.count, tally.group.seconds, sites.locate(tally.sites.heaviest())});
  }
  for (const auto& [kind, tally] : copies_) {
    record.copies.emplace_back(tally.group).heaviest_at = sites.locate(tally.sites.heaviest());
  }
  for (const auto& [failure, site] : failures_) {
    record.failures.emplace_back(failure).location = sites.locate(site, failure.kernel);
  }
  std::ranges::sort(record.calls, std::greater{}, &CallGroup::seconds);
  std::ranges::sort(record.copies, std::greater{}, &CopyGroup::seconds);
  record.memory = memory_;
}

}  // namespace warpgauge::recorder
