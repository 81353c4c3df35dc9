#include "tracer/activity.hpp"

#include <bit>
#include <mutex>
#include <set>
#include <vector>

#include "events/allowance.hpp"
#include "tracer/launches.hpp"
#include "tracer/own_work.hpp"
#include "tracer/sampling.hpp"
#include "tracer/streams.hpp"

namespace warpgauge::tracer {
namespace {

constexpr std::array traced_kinds = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                     CUPTI_ACTIVITY_KIND_MEMCPY,
                                     CUPTI_ACTIVITY_KIND_MEMCPY2,
                                     CUPTI_ACTIVITY_KIND_MEMSET,
                                     CUPTI_ACTIVITY_KIND_JIT,
                                     CUPTI_ACTIVITY_KIND_OVERHEAD};

// A buffer comes back only once all the work in it has ended, so a crash loses the buffers in use. They start small,
// and grow to an eighth of what has been traced. The largest are kept, cleared, since CUPTI asks for one inside a
// launch.
constexpr std::size_t smallest_buffer = std::size_t{8} << 10, largest_buffer = std::size_t{512} << 10;

struct Activity {
  std::mutex mutex;
  std::vector<std::uint8_t*> spare_buffers;
  std::set<std::uint32_t> own_streams;
  std::atomic<int> lent_buffers = 0;
  std::size_t traced_bytes = 0;
  events::Allowance flushing{.head_start = 2'000'000, .run_time_per_spent = 200};
};

// Every version of the overhead record starts like this.
struct OverheadRecord {
  CUpti_ActivityKind kind;
  std::uint32_t overhead_kind;
  CUpti_ActivityObjectKind object_kind;
  CUpti_ActivityObjectKindId object;
  std::uint64_t start, end;
};

template <class Record>
events::Execution execution_of(const Record& record) {
  return {static_cast<Nanoseconds>(record.start), static_cast<Nanoseconds>(record.end), record.correlationId,
          record.deviceId, record.streamId};
}

// Work that faulted or never finished has no times.
template <class Record>
bool is_timed(const Record& record) {
  return record.start != 0 && record.end >= record.start;
}

void on_kernel(const CUpti_ActivityKernel9& record) {
  if (!is_timed(record) || record.name == nullptr) return;
  const auto whole = [](std::int32_t value) { return static_cast<std::uint32_t>(value); };
  const events::TextId name = probe::intern(record.name);
  const events::Kernel kernel{.run = execution_of(record),
                              .name = name,
                              .shape = {{whole(record.gridX), whole(record.gridY), whole(record.gridZ)},
                                        {whole(record.blockX), whole(record.blockY), whole(record.blockZ)},
                                        whole(record.dynamicSharedMemory)},
                              .resources = {record.registersPerThread, whole(record.staticSharedMemory),
                                            std::max(record.localMemoryPerThread, local_bytes_of(name))},
                              .from_graph = record.graphId != 0};
  probe::send(kernel);
  note_kernel_time(kernel);
}

MemoryKind memory_kind(std::uint8_t kind) {
  switch (kind) {
    case CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE: return MemoryKind::pageable;
    case CUPTI_ACTIVITY_MEMORY_KIND_PINNED: return MemoryKind::pinned;
    case CUPTI_ACTIVITY_MEMORY_KIND_MANAGED:
    case CUPTI_ACTIVITY_MEMORY_KIND_MANAGED_STATIC: return MemoryKind::managed;
    default: return MemoryKind::device;
  }
}

std::pair<Direction, MemoryKind> route_of(const CUpti_ActivityMemcpy5& record) {
  switch (record.copyKind) {
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA: return {Direction::to_device, memory_kind(record.srcKind)};
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH: return {Direction::to_host, memory_kind(record.dstKind)};
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOH: return {Direction::on_host, memory_kind(record.srcKind)};
    case CUPTI_ACTIVITY_MEMCPY_KIND_PTOP: return {Direction::between_devices, MemoryKind::device};
    default: return {Direction::on_device, MemoryKind::device};
  }
}

template <class Record>
void on_copy(const Record& record, std::pair<Direction, MemoryKind> route) {
  auto& activity = lasting<Activity>();
  const std::lock_guard guard(activity.mutex);
  if (!is_timed(record) || activity.own_streams.contains(record.streamId)) return;
  probe::send(events::Copy{execution_of(record), record.bytes, route.first, route.second});
}

template <class Record>
void send_interlude(const Record& record, Phase phase, std::uint32_t thread) {
  if (!is_timed(record)) return;
  probe::send(
      events::Interlude{static_cast<Nanoseconds>(record.start), static_cast<Nanoseconds>(record.end), phase, thread});
}

void on_overhead(const OverheadRecord& record) {
  // These are numbered in the upper half of the word, and older headers lack the later names.
  enum Kind : std::uint8_t {
    instrumentation = 2,
    resource,
    module_loading,
    function_loading,
    queue_full,
    buffer_request
  };
  const std::uint32_t thread = record.object_kind == CUPTI_ACTIVITY_OBJECT_THREAD ? record.object.pt.threadId : 0;
  constexpr std::uint64_t negligible_nanoseconds = 2000;
  if (record.end - record.start < negligible_nanoseconds) return;
  switch (record.overhead_kind >> 16) {
    case instrumentation:
    case resource:
    case buffer_request: return send_interlude(record, Phase::warpgauge, thread);
    case module_loading:
    case function_loading: return send_interlude(record, Phase::modules, thread);
    default: return;
  }
}

template <class Record>
const Record& as(const CUpti_Activity& record) {
  return reinterpret_cast<const Record&>(record);
}

void on_record(const CUpti_Activity& record) {
  switch (record.kind) {
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL: return on_kernel(as<CUpti_ActivityKernel9>(record));
    case CUPTI_ACTIVITY_KIND_MEMCPY:
      return on_copy(as<CUpti_ActivityMemcpy5>(record), route_of(as<CUpti_ActivityMemcpy5>(record)));
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
      return on_copy(as<CUpti_ActivityMemcpyPtoP4>(record), {Direction::between_devices, MemoryKind::device});
    case CUPTI_ACTIVITY_KIND_MEMSET:
      return on_copy(as<CUpti_ActivityMemset4>(record), {Direction::fill, MemoryKind::device});
    case CUPTI_ACTIVITY_KIND_OVERHEAD: return on_overhead(as<OverheadRecord>(record));
    case CUPTI_ACTIVITY_KIND_JIT: {
      const auto& jit = as<CUpti_ActivityJit>(record);
      const bool compiled = jit.jitOperationType == CUPTI_ACTIVITY_JIT_OPERATION_COMPILE;
      return send_interlude(jit, compiled ? Phase::jit : Phase::modules, 0);
    }
    default: return;
  }
}

void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* max_records) {
  auto& activity = lasting<Activity>();
  const std::lock_guard guard(activity.mutex);
  *size = std::clamp(std::bit_floor(activity.traced_bytes / 8), smallest_buffer, largest_buffer);
  if (activity.spare_buffers.empty()) {
    *buffer = static_cast<std::uint8_t*>(std::calloc(*size, 1));
  } else {
    *buffer = activity.spare_buffers.back();
    activity.spare_buffers.pop_back();
  }
  *max_records = 0;
  if (*buffer != nullptr) ++activity.lent_buffers;
}

void CUPTIAPI take_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer, std::size_t size,
                          std::size_t used) try {
  for (CUpti_Activity* record = nullptr; cupti().cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS;) {
    on_record(*record);
  }
  std::fill_n(buffer, used, 0);
  std::size_t dropped = 0;
  cupti().cuptiActivityGetNumDroppedRecords(context, stream, &dropped);
  if (dropped != 0) probe::send(events::Note{events::Note::Effect::partial}, "CUPTI dropped some records.");
  auto& activity = lasting<Activity>();
  const std::lock_guard guard(activity.mutex);
  --activity.lent_buffers;
  activity.traced_bytes += used;
  size == largest_buffer ? activity.spare_buffers.push_back(buffer) : std::free(buffer);
} catch (const std::bad_alloc&) {
  probe::send(events::Note{events::Note::Effect::partial}, "The tracer ran out of memory.");
}

}  // namespace

void start_tracing_activity() {
  std::uint8_t yes = 1;
  std::size_t size = sizeof yes;
  cupti().cuptiActivitySetAttribute(CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER, &size, &yes);
  cupti().cuptiSetThreadIdType(CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM);
  check(cupti().cuptiActivityRegisterTimestampCallback([] { return static_cast<std::uint64_t>(probe::real_now()); }),
        "give CUPTI a clock");
  check(cupti().cuptiActivityRegisterCallbacks(lend_buffer, take_buffer), "give CUPTI buffers");
  for (const CUpti_ActivityKind kind : traced_kinds)
    check(cupti().cuptiActivityEnable(kind), "trace the GPU's activity");
}

void stop_tracing_activity() {
  for (const CUpti_ActivityKind kind : traced_kinds) cupti().cuptiActivityDisable(kind);
}

bool flush_activity() {
  const OwnCalls own;
  cupti().cuptiActivityFlushAll(0);
  return lasting<Activity>().lent_buffers == 0;
}

void flush_all_activity() {
  const OwnCalls own;
  cupti().cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
}

void flush_if_idle() {
  events::Allowance& flushing = lasting<Activity>().flushing;
  const Nanoseconds start = probe::real_now();
  if (!flushing.allows(start)) return;
  if (gpu_is_idle()) {
    const HiddenWork hidden;
    flush_activity();
  }
  flushing.spend(start, probe::real_now());
}

void ignore_stream(CUstream stream) {
  std::uint32_t id = 0;
  if (cupti().cuptiGetStreamId(nullptr, stream, &id) != CUPTI_SUCCESS) return;
  auto& activity = lasting<Activity>();
  const std::lock_guard guard(activity.mutex);
  activity.own_streams.insert(id);
}

}  // namespace warpgauge::tracer
