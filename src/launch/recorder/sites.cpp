#include "launch/recorder/sites.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/process.hpp"
#include "base/text.hpp"
#include "counts/library_headers.hpp"
#include "events/libraries.hpp"
#include "record/names.hpp"

namespace warpgauge::recorder {
namespace {

constexpr std::size_t max_sites = 20'000, max_addresses = 20'000;

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

std::uint32_t number_at(std::string_view text) {
  std::uint32_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

// These only pass a call on.
bool is_go_between(const std::string& module) {
  return events::file_starts_with(module, {"libcudart", "libstdc++", "libc++", "libgomp"});
}

bool is_users_module(const std::string& module) { return !is_go_between(module) && !events::is_library(module); }

bool is_users_file(std::string_view file) {
  return !is_library_header(file) && !contains_any(file, {"tmpxft_", ".stub.c"});
}

bool is_users_function(const std::string& name) {
  return name != "??" && !name.starts_with("cuda") && !contains_any(name, {"cudart", "__cuda", "__device_stub"});
}

// Each line is: File "train.py", line 12 in step
void read_python_traceback(std::string_view traceback, Site& site) {
  constexpr std::string_view before = "File \"", between = "\", line ";
  bool innermost = true;
  for (const std::string_view line : split(traceback, '\n')) {
    const std::size_t open = line.find(before), close = line.rfind(between);
    if (open == std::string_view::npos || close == std::string_view::npos) continue;
    const std::string_view file = line.substr(open + before.size(), close - open - before.size());
    const bool users = !contains_any(file, {"-packages/", "/lib/python3", "<frozen"});
    if (users || innermost) site.python = {std::string(file), number_at(line.substr(close + between.size()))};
    site.python_is_innermost = users && innermost;
    if (users) return;
    innermost = false;
  }
}

}  // namespace

bool Site::from_library() const {
  const auto caller = std::ranges::find_if(frames, [](const Frame& frame) { return !is_go_between(*frame.module); });
  return caller != frames.end() && events::is_library(*caller->module);
}

const Site* Sites::add(std::vector<Site::Frame> frames, std::string_view python_traceback) {
  if (sites_.size() == max_sites) return nullptr;
  Site& site = sites_.emplace_back(Site{std::move(frames)});
  read_python_traceback(python_traceback, site);
  return &site;
}

// One run of addr2line serves every site in the module. It prints each address, then a function and a place for each
// level of inlining.
const Sites::Symbols& Sites::symbols_of(const std::string* module) {
  const auto [entry, is_new] = modules_.try_emplace(module);
  Symbols& symbols = entry->second;
  if (!is_new || !find_executable("addr2line")) return symbols;
  for (const Site& site : sites_) {
    for (const Site::Frame& frame : site.frames) {
      if (frame.module == module && symbols.size() < max_addresses) symbols[frame.offset];
    }
  }
  Command command{{"addr2line", "--addresses", "--functions", "--inlines", "--exe=" + *module}};
  for (const auto& [offset, none] : symbols) command.words.push_back(fmt::format("{:x}", offset));
  const std::string listing = capture(command).output;
  const std::vector<std::string_view> lines = split(listing, '\n');
  std::uint64_t offset = 0;
  for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
    if (lines[i].starts_with("0x")) {
      std::from_chars(lines[i].begin() + 2, lines[i].end(), offset, 16);
      continue;
    }
    const std::string function = function_name(std::string(lines[i]));
    const std::string_view place = lines[++i];
    const std::size_t colon = place.rfind(':');
    symbols[offset].push_back({function, {std::string(place.substr(0, colon)), number_at(place.substr(colon + 1))}});
  }
  return symbols;
}

Location Sites::locate(const Site* site, const std::string& kernel) {
  if (site == nullptr) return {};
  if (site->python.known()) return site->python;
  Location by_function;
  for (const Site::Frame& frame : site->frames) {
    if (!is_users_module(*frame.module)) continue;
    const Symbols& symbols = symbols_of(frame.module);
    const auto found = symbols.find(frame.offset);
    if (found == symbols.end()) continue;
    for (const auto& [function, location] : found->second) {
      if (!is_users_function(function) || (!kernel.empty() && bare_name(function) == bare_name(kernel))) continue;
      if (location.line != 0 && is_users_file(location.file)) return location;
      if (!by_function.known()) by_function = {short_name(function, 40) + "()"};
    }
  }
  return by_function;
}

const Site* SiteTally::heaviest() const {
  const auto most = std::ranges::max_element(times_, {}, [](const auto& entry) { return entry.second; });
  return most != times_.end() ? most->first : nullptr;
}

}  // namespace warpgauge::recorder
