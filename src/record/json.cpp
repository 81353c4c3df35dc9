#include "record/json.hpp"

#include "record/json_fields.hpp"

namespace warpgauge {
namespace json {

void Source::require(bool holds, const char* expected) const {
  if (holds) return;
  const std::string found = json.is_primitive() ? dump(json).substr(0, 40) : json.type_name();
  throw Error("{} is not {}: found {}", path.empty() ? "its top level" : path, expected, found);
}

std::optional<Source> Source::member(const char* name) const {
  require(json.is_object(), "an object");
  const auto found = json.find(name);
  if (found == json.end()) return std::nullopt;
  return Source{*found, path.empty() ? name : fmt::format("{}.{}", path, name)};
}

Source Source::item(std::size_t index) const { return {json[index], fmt::format("{}[{}]", path, index)}; }

bool is_whole(const Json& json) {
  return json.is_number_integer() || (json.is_number_float() && write(json.get<double>()).is_number_integer());
}

Json write(double value) {
  constexpr double exact_integers = 0x1p53;
  if (!std::isfinite(value)) return std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity";
  if (value == std::trunc(value) && std::abs(value) < exact_integers) return static_cast<std::int64_t>(value);
  return value;
}

void read(const Source& source, double& value) {
  const Json& json = source.json;
  source.require(json.is_number() || json == "NaN" || json == "Infinity" || json == "-Infinity", "a number");
  value = json.is_number() ? json.get<double>() : std::stod(json.get<std::string>());
}

void read(const Source& source, bool& value) {
  source.require(source.json.is_boolean(), "true or false");
  value = source.json.get<bool>();
}

void read(const Source& source, std::string& value) {
  source.require(source.json.is_string(), "text");
  value = source.json.get<std::string>();
}

Json write(const TimeBreakdown& time) {
  Json object = {{"wall", write(time.wall())}};
  for (std::size_t i = 0; i < phase_count; ++i) object[names_of(Phase{})[i]] = write(time.phases[i]);
  object["blocked"] = write(time.blocked_seconds);
  object["overlapped"] = write(time.overlapped_seconds);
  return object;
}

void read(const Source& source, TimeBreakdown& time) {
  const auto read_member = [&](const char* name, Seconds& value) {
    if (const auto member = source.member(name)) read(*member, value);
  };
  for (std::size_t i = 0; i < phase_count; ++i) read_member(names_of(Phase{})[i], time.phases[i]);
  read_member("blocked", time.blocked_seconds);
  read_member("overlapped", time.overlapped_seconds);
}

// Most of a line's counts are zero, and are left out.
Json write(const LineCounts& line) {
  Json object = write<LineCounts>(line), counts = Json::object();
  for (const auto& [name, value] : object["counts"].items()) {
    if (value != 0) counts[name] = value;
  }
  object["counts"] = counts;
  return object;
}

Json write(const std::vector<Span>& spans) { return pack_spans(spans); }

void read(const Source& source, std::vector<Span>& spans) {
  std::string text;
  read(source, text);
  spans = unpack_spans(text);
}

}  // namespace json

namespace {

using json::Json;

Json parse(std::string_view text) {
  constexpr int max_depth = 32;
  const auto limit_depth = [](int depth, Json::parse_event_t, const Json&) {
    if (depth > max_depth) throw Error("it is nested more deeply than any record");
    return true;
  };
  try {
    return Json::parse(text, limit_depth);
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) throw Error("it ends too early, after {} bytes", text.size());
    throw Error("it is not JSON, from byte {} on", error.byte);
  } catch (const Json::out_of_range&) {
    throw Error("it holds a number that is too large");
  }
}

// Analysis and reports index with these values.
void check_references(const Record& record) {
  for (const Kernel& kernel : record.kernels) {
    if (kernel.groups.empty()) throw Error("the kernel {} has no launch groups", kernel.name);
    for (const LaunchGroup& group : kernel.groups) {
      if (group.gpu >= record.gpus.size()) throw Error("the kernel {} ran on a GPU that is not listed", kernel.name);
    }
  }
  for (const Span& span : record.timeline.spans) {
    if (span.lane >= record.timeline.lanes.size() || span.label >= record.timeline.labels.size()) {
      throw Error("the timeline refers to a lane or label that is not listed");
    }
  }
}

Record read_record(const json::Source& source) {
  Record record;
  each_field(record, [&](const char* name, const auto&) {
    if (!source.member(name)) throw Error("it has no \"{}\"", name);
  });
  json::read(source, record);
  check_references(record);
  return record;
}

}  // namespace

std::string to_json(const Record& record) {
  Json object = {{"format", record_format}, {"origin", nullptr}};
  object["gpu"] = json::write(record.gpus.empty() ? Gpu{} : record.gpus.front());
  object.update(json::write(record));
  for (std::size_t i = 0; i < record.findings.size(); ++i) {
    Json& finding = object["findings"][i];
    finding["location"] = format_location(record.findings[i].source);
    if (record.findings[i].kernel.empty()) finding.erase("kernel");
  }
  // One line a top-level field: short enough to skim, without an indent on every number.
  std::string text = "{";
  for (const auto& [name, value] : object.items()) text += fmt::format("\n  \"{}\": {},", name, json::dump(value));
  text.back() = '\n';
  return text + "}\n";
}

Record record_from_json(std::string_view text) {
  int format = 0;
  try {
    const Json object = parse(text);
    const json::Source source{object, ""};
    if (const auto member = source.member("format")) json::read(*member, format);
    if (format < 1) throw Error("it has no format number");
    if (format <= record_format) return read_record(source);
  } catch (const Error& error) {
    throw Error("this is not a whole warpgauge record: {}", error.what());
  }
  throw Error("this record has format {}, and this warpgauge reads up to {}; open it with a newer one", format,
              record_format);
}

std::string to_json(const KernelReport& report) { return json::dump(json::write(report)); }

KernelReport kernel_report_from_json(std::string_view text) {
  KernelReport report;
  json::read({parse(text), ""}, report);
  return report;
}

}  // namespace warpgauge
