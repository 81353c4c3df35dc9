#include "report/html/page_data.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "base/process.hpp"
#include "record/json_fields.hpp"
#include "record/names.hpp"
#include "report/html/line_counts.hpp"
#include "report/verdict.hpp"

namespace warpgauge {
namespace {

using json::Json;

constexpr std::size_t short_name_width = 56;

// Stores each list of field names, and each long text, once. An object becomes {"<list>": [values]} and a long text
// {"text": <index>}. Fractions keep six digits, twice what the page shows.
class Packer {
 public:
  Json pack_all(const Json& data) {
    Json packed = pack(data);
    return {{"fields", fields_.items}, {"texts", texts_.items}, {"data", std::move(packed)}};
  }

 private:
  template <class Item>
  struct Pool {
    std::vector<Item> items;
    std::map<Item, std::size_t> indices;

    std::size_t index_of(const Item& item) {
      const auto [found, added] = indices.try_emplace(item, items.size());
      if (added) items.push_back(item);
      return found->second;
    }
  };

  Json pack(const Json& value) {
    constexpr std::size_t long_text = 24;
    if (value.is_number_float())
      return json::write(std::strtod(fmt::format("{:.6g}", value.get<double>()).c_str(), nullptr));
    if (const auto* text = value.get_ptr<const std::string*>(); text != nullptr && text->size() >= long_text) {
      return {{"text", texts_.index_of(*text)}};
    }
    if (!value.is_structured()) return value;
    Json values = Json::array();
    for (const Json& item : value) values.push_back(pack(item));
    if (value.is_array()) return values;
    std::vector<std::string> names;
    for (const auto& field : value.items()) names.push_back(field.key());
    return {{std::to_string(fields_.index_of(names)), std::move(values)}};
  }

  Pool<std::vector<std::string>> fields_;
  Pool<std::string> texts_;
};

template <class T, class Keep>
Json fields_if(const T& value, Keep keep) {
  Json object = Json::object();
  each_field(value, [&](const char* name, const auto& field) {
    if (keep(name)) object.emplace(name, json::write(field));
  });
  return object;
}

// The stored fields, less those that the page gets in another form or not at all.
template <class T>
Json fields_except(const T& value, std::initializer_list<std::string_view> omitted) {
  return fields_if(value, [&](std::string_view name) { return std::ranges::find(omitted, name) == omitted.end(); });
}

// The counts that mean something to a reader. The others only feed the model.
Json counts_data(const Counts& counts) {
  static const std::set<std::string_view> shown = {
      "load_requests",        "load_sectors",      "needed_load_sectors", "store_requests",  "store_sectors",
      "needed_store_sectors", "dram_read_bytes",   "dram_write_bytes",    "shared_requests", "bank_conflicts",
      "atomic_requests",      "atomic_collisions", "local_bytes"};
  return fields_if(counts, [](std::string_view name) {
    return name.ends_with("_instructions") || name.ends_with("_flops") || shown.contains(name);
  });
}

template <class Items, class Convert>
Json list_of(const Items& items, Convert convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

Json group_data(const LaunchGroup& group) {
  Json data = fields_except(group, {"mangled_name", "shape", "profile", "sampled_launches"});
  data["grid"] = format_dim(group.shape.grid);
  data["block"] = format_dim(group.shape.block);
  data["dynamic_shared_bytes"] = group.shape.dynamic_shared_bytes;
  data["counts"] = group.profile ? counts_data(group.profile->counts) : Json();
  data["sampling"] = sampling_of(group);
  return data;
}

Json kernel_data(const Kernel& kernel) {
  Json data = fields_except(kernel, {"groups", "counts", "builds"});
  data["short_name"] = short_name(kernel.name, short_name_width);
  data["verdict"] = kernel_verdict(kernel);
  data["groups"] = list_of(kernel.groups, group_data);
  return data;
}

Json annotation_data(const KernelLines& annotated) {
  const auto line_data = [](const LineCounts& line) {
    return Json{{"location", json::write(line.location)}, {"counts", counts_data(line.counts)}};
  };
  return {{"kernel", annotated.kernel}, {"lines", list_of(annotated.lines, line_data)}};
}

Json gpu_data(const Gpu& gpu) {
  Json data = json::write(gpu);
  data["fp32_flops"] = json::write(gpu.fp32_flops());
  data["fp64_flops"] = json::write(gpu.fp64_flops());
  return data;
}

Json copy_data(const CopyGroup& copies) {
  Json data = json::write(copies);
  data["text"] = describe(copies);
  return data;
}

Json phase_data(const TimeBreakdown& time) {
  Json phases = Json::array();
  for (std::size_t i = 0; i < phase_count; ++i) {
    const auto phase = static_cast<Phase>(i);
    phases.push_back({{"id", json::write(phase)}, {"text", describe(phase)}, {"seconds", json::write(time[phase])}});
  }
  return phases;
}

// A column of numbers as letters, five bits to a letter, low bits first. A number's last letter is below '_'.
template <class Select>
std::string column_of(const std::vector<Span>& spans, Select select) {
  constexpr int base = 32, first_letter = '?';
  std::string letters;
  for (const Span& span : spans) {
    auto value = std::max<std::int64_t>(0, std::invoke(select, span));
    for (; value >= base; value /= base) letters += static_cast<char>(first_letter + base + value % base);
    letters += static_cast<char>(first_letter + value);
  }
  return letters;
}

// A span comes before those that lie inside it.
Json timeline_data(const Timeline& timeline) {
  std::vector<Span> spans = timeline.spans;
  std::ranges::stable_sort(spans, {}, [](const Span& span) { return std::pair(span.start, -span.duration); });
  Nanoseconds previous = 0;
  const auto step = [&](const Span& span) {
    return span.start - std::exchange(previous, std::max(previous, span.start));
  };
  Json data = fields_except(timeline, {"spans"});
  data["lane"] = column_of(spans, &Span::lane);
  data["label"] = column_of(spans, &Span::label);
  data["step"] = column_of(spans, step);
  data["duration"] = column_of(spans, &Span::duration);
  data["idle"] = column_of(spans, [](const Span& span) { return span.duration - span.busy; });
  data["count"] = column_of(spans, &Span::count);
  return data;
}

}  // namespace

std::string page_data(const Record& record) {
  Json data = fields_except(record, {"kernels", "gpus", "copies", "timeline"});
  data["headline"] = headline(record);
  data["verdict"] = verdict(record);
  data["caveats"] = caveats(record);
  data["command"] = quote_words(record.program.command);
  data["flags"] = quote_words(record.program.nvcc_flags);
  data["phases"] = phase_data(record.time);
  data["gpus"] = list_of(record.gpus, gpu_data);
  data["kernels"] = list_of(record.kernels, kernel_data);
  const Annotations annotations = annotate_lines(record);
  data["annotations"] = list_of(annotations.kernels, annotation_data);
  data["omitted_lines"] = annotations.omitted_lines;
  data["copies"] = list_of(record.copies, copy_data);
  data["timeline"] = timeline_data(record.timeline);
  return json::dump(Packer().pack_all(data));
}

}  // namespace warpgauge
