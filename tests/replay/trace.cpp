#include "replay/trace.hpp"

#include <zstd.h>

#include <regex>

#include "base/text.hpp"
#include "findings/findings.hpp"
#include "launch/recorder.hpp"
#include "record/json_fields.hpp"

namespace warpgauge::events {

WARPGAUGE_NAMES(CallKind, "launch", "copy", "queued_copy", "fill", "wait", "event_time", "allocate_device",
                "allocate_pinned", "allocate_managed", "release", "startup", "shutdown", "load_module", "other")
WARPGAUGE_NAMES(Note::Effect, "none", "partial", "results_void", "fatal")
WARPGAUGE_FIELDS(Text, id)
WARPGAUGE_FIELDS(Frame, module, offset)
WARPGAUGE_FIELDS(Site, id, depth, frames)
WARPGAUGE_FIELDS(Attach, driver_version, cupti_version)
WARPGAUGE_FIELDS(Detach, time)
WARPGAUGE_FIELDS(Device, index, compute_capability, multiprocessors, memory_bytes, l2_bytes, clock_hz, bandwidth)
WARPGAUGE_FIELDS(Call, start, end, kind, name, correlation, kernel, address, bytes, site, thread)
WARPGAUGE_FIELDS(Interlude, start, end, phase, thread)
WARPGAUGE_FIELDS(Execution, start, end, correlation, device, stream)
WARPGAUGE_FIELDS(Kernel, run, name, shape, resources, from_graph)
WARPGAUGE_FIELDS(Copy, run, bytes, direction, memory)
WARPGAUGE_FIELDS(Failure, call, error, kernel, site, device, is_launch, launch, requested_bytes)
WARPGAUGE_FIELDS(Range, time, thread, id, opens, paused)
WARPGAUGE_FIELDS(ClockRead, time, interval, thread, site)
WARPGAUGE_FIELDS(DebugKernel, name)
WARPGAUGE_FIELDS(KernelReport, name, shape)
WARPGAUGE_FIELDS(Note, effect)

}  // namespace warpgauge::events

namespace warpgauge::test {
namespace {

using json::Json;

template <class Visit>
void each_event(Visit visit) {
  visit("text", events::Text{});
  visit("site", events::Site{});
  visit("attach", events::Attach{});
  visit("detach", events::Detach{});
  visit("device", events::Device{});
  visit("call", events::Call{});
  visit("interlude", events::Interlude{});
  visit("kernel", events::Kernel{});
  visit("copy", events::Copy{});
  visit("failure", events::Failure{});
  visit("range", events::Range{});
  visit("clock_read", events::ClockRead{});
  visit("debug_kernel", events::DebugKernel{});
  visit("kernel_report", events::KernelReport{});
  visit("note", events::Note{});
}

std::string without_folders(std::string_view text) {
  static const std::regex package("/[^\" ]*/(site-packages|lib/python3)"), folder("(^|\")/[^\" ]*/");
  return std::regex_replace(std::regex_replace(std::string(text), package, "./$1"), folder, "$1");
}

}  // namespace

std::string record_trace(RunRequest request) {
  std::string lines;
  request.on_event = [&](int process, events::Type type, std::string_view bytes, std::string_view text) {
    each_event([&](const char* name, auto event) {
      if (type != event.type) return;
      bytes.copy(reinterpret_cast<char*>(&event), sizeof event);
      lines += json::dump({{"process", process}, {name, json::write(event)}, {"with", without_folders(text)}}) + "\n";
    });
  };
  const Record record = run_program(request).record;
  if (record.origin != Origin::measured) throw Error("recording a trace needs a GPU");
  std::string packed(ZSTD_compressBound(lines.size()), 0);
  packed.resize(ZSTD_compress(packed.data(), packed.size(), lines.data(), lines.size(), 19));
  return packed;
}

// The run is taken to last from its first interlude, which is the tracer's start, to its last event.
Record replay(std::string_view trace, const Narrowing& narrowing) {
  std::string lines(ZSTD_getFrameContentSize(trace.data(), trace.size()), 0);
  ZSTD_decompress(lines.data(), lines.size(), trace.data(), trace.size());
  std::vector<Json> entries;
  for (const std::string_view line : split(trim(lines), '\n')) entries.push_back(Json::parse(line));
  const auto first = std::ranges::find_if(entries, [](const Json& entry) { return entry.contains("interlude"); });

  Recorder recorder({.narrowing = narrowing}, first->at("interlude").at("start"), true);
  std::map<int, std::size_t> logs;
  Ending ending;
  for (const Json& entry : entries) {
    const int process = entry.at("process");
    if (!logs.contains(process)) logs[process] = recorder.add_log(process);
    each_event([&](const char* name, auto event) {
      if (!entry.contains(name)) return;
      json::read({entry.at(name), name}, event);
      if constexpr (requires { event.end; }) ending.time = std::max(ending.time, event.end);
      recorder.add(logs[process], event.type, {reinterpret_cast<const char*>(&event), sizeof event},
                   entry.at("with").get<std::string>());
    });
  }
  Record record = recorder.finish({}, ending);
  find_causes(record);
  return record;
}

}  // namespace warpgauge::test
