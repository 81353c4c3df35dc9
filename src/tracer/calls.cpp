#include "tracer/calls.hpp"

#include <bit>

#include "events/error_names.hpp"
#include "tracer/activity.hpp"
#include "tracer/call_table.hpp"
#include "tracer/devices.hpp"
#include "tracer/images.hpp"
#include "tracer/own_work.hpp"
#include "tracer/streams.hpp"

namespace warpgauge::tracer {
namespace {

using events::CallKind;

constexpr CUpti_CallbackId max_callback_id = 2048;

struct Entry : TracedCall {
  std::atomic<events::TextId> id = 0;
  std::atomic<std::uint64_t> calls = 0;

  events::TextId name_id() { return id != 0 ? id.load() : id = probe::intern(name); }
};

struct Tables {
  std::array<Entry, max_callback_id> runtime, driver;
};

CUpti_SubscriberHandle subscriber = nullptr;
Nanoseconds driver_began = 0;

thread_local int depth = 0;
thread_local OpenCall open_call;

// Answers that programs expect and that mean no harm.
bool is_harmless(int status) {
  return status == CUDA_ERROR_DEINITIALIZED || status == CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED ||
         status == CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
}

std::string error_name(bool runtime, int status) {
  const char* name = runtime ? events::runtime_error_name(status) : nullptr;
  if (name == nullptr) driver().cuGetErrorName(static_cast<CUresult>(status), &name);
  return name != nullptr ? name : "error " + std::to_string(status);
}

void send_failure(Entry& entry, bool runtime, int status) {
  constexpr std::uint64_t always_located = 100;
  static std::atomic<std::uint64_t> failures = 0;
  const OwnCalls own;
  probe::send(events::Failure{.call = entry.name_id(),
                              .error = probe::intern(error_name(runtime, status)),
                              .kernel = open_call.call.kernel,
                              .site = probe::call_site(failures++ < always_located),
                              .device = current_device(),
                              .is_launch = open_call.failed_launch.has_value(),
                              .launch = open_call.failed_launch.value_or(FailedLaunch{}),
                              .requested_bytes = open_call.call.bytes});
}

events::SiteId site_of(Entry& entry, const OpenCall& open) {
  if (open.call.kernel != 0) return open.milestone && open.call.site == 0 ? probe::call_site(true) : open.call.site;
  return open.call.kind != CallKind::other ? probe::call_site(std::has_single_bit(++entry.calls)) : 0;
}

void finish_call(Entry& entry, bool runtime, int status) {
  events::Call& call = open_call.call;
  call.end = probe::real_now();
  call.name = entry.name_id();
  if (status != 0 && !is_harmless(status)) {
    send_failure(entry, runtime, status);
    // It did nothing, but its time was spent.
    if (call.kind != CallKind::wait) call = {call.start, call.end, CallKind::other, call.name};
  }
  call.site = site_of(entry, open_call);
  probe::send_call(call);
  if (events::blocks(call.kind)) flush_if_idle();
}

// The runtime does these inside whichever call comes first.
std::optional<Phase> interlude_of(CallKind kind) {
  if (kind == CallKind::startup) return Phase::startup;
  return kind == CallKind::load_module ? std::optional(Phase::modules) : std::nullopt;
}

void on_enter(const Entry& entry, const Arguments& arguments) {
  if (depth++ == 0) {
    open_call = {.call = {.start = probe::real_now(), .kind = entry.kind, .correlation = arguments.data.correlationId}};
  } else if (interlude_of(entry.kind)) {
    *arguments.data.correlationData = probe::real_now();
  }
  if (entry.before != nullptr) entry.before(arguments, open_call);
}

void on_exit(Entry& entry, const Arguments& arguments, bool runtime) {
  if (depth == 0) return;  // the call began before tracing did
  const bool outermost = --depth == 0;
  if (entry.after != nullptr) entry.after(arguments, open_call);
  if (entry.kind == CallKind::startup) send_devices();
  if (outermost) {
    if (!entry.silent) finish_call(entry, runtime, arguments.status());
  } else if (const auto phase = interlude_of(entry.kind)) {
    const auto start = static_cast<Nanoseconds>(*arguments.data.correlationData);
    probe::send(events::Interlude{start, probe::real_now(), *phase, probe::thread_id()});
  }
}

void on_resource(CUpti_CallbackId id, const CUpti_ResourceData& data) {
  switch (id) {
    case CUPTI_CBID_RESOURCE_CU_INIT_FINISHED:
      probe::send(events::Interlude{driver_began, probe::real_now(), Phase::startup, probe::thread_id()});
      break;
    case CUPTI_CBID_RESOURCE_MODULE_LOADED:
      note_debug_kernels(*static_cast<const CUpti_ModuleResourceData*>(data.resourceDescriptor));
      break;
    case CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING: forget_streams(); break;
    default: break;
  }
}

void CUPTIAPI on_callback(void* /*user*/, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) try {
  if (domain == CUPTI_CB_DOMAIN_RESOURCE) return on_resource(id, *static_cast<const CUpti_ResourceData*>(data));
  if (OwnCalls::under_way()) return;
  const bool runtime = domain == CUPTI_CB_DOMAIN_RUNTIME_API;
  Entry& entry = (runtime ? lasting<Tables>().runtime : lasting<Tables>().driver).at(id);
  const Arguments arguments{*static_cast<const CUpti_CallbackData*>(data), entry.per_thread_stream};
  if (arguments.data.callbackSite == CUPTI_API_ENTER) return on_enter(entry, arguments);
  on_exit(entry, arguments, runtime);
} catch (const std::exception& error) {
  probe::send(events::Note{events::Note::Effect::partial}, std::string("A call was not traced: ") + error.what() + ".");
}

// The set must not change while the program runs: CUPTI loses count of nested calls on any thread that is inside one.
void enable_calls(CUpti_CallbackDomain domain, std::array<Entry, max_callback_id>& entries) {
  for (CUpti_CallbackId id = 1; id < max_callback_id; ++id) {
    const char* name = nullptr;
    if (cupti().cuptiGetCallbackName(domain, id, &name) != CUPTI_SUCCESS || name == nullptr) continue;
    static_cast<TracedCall&>(entries[id]) = describe_call(domain, name);
    if (!entries[id].name.empty()) cupti().cuptiEnableCallback(1, subscriber, domain, id);
  }
}

}  // namespace

void start_tracing_calls() {
  check(cupti().cuptiSubscribe(&subscriber, on_callback, nullptr), "subscribe to CUPTI");
  enable_calls(CUPTI_CB_DOMAIN_RUNTIME_API, lasting<Tables>().runtime);
  enable_calls(CUPTI_CB_DOMAIN_DRIVER_API, lasting<Tables>().driver);
  for (const auto id : {CUPTI_CBID_RESOURCE_CU_INIT_FINISHED, CUPTI_CBID_RESOURCE_MODULE_LOADED,
                        CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING}) {
    cupti().cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, id);
  }
  driver_began = probe::real_now();
}

void stop_tracing_calls() { cupti().cuptiEnableAllDomains(0, subscriber); }

}  // namespace warpgauge::tracer
