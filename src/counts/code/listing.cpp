#include "counts/code/listing.hpp"

#include <algorithm>
#include <map>

#include "counts/code/passes.hpp"
#include "counts/library_headers.hpp"

namespace warpgauge::counts {
namespace {

// The innermost line that the user wrote; in a library's own kernel, the outermost.
std::optional<Location> user_line(const emulator::InstructionSite& site) {
  std::vector<ptx::SourceLine> lines = site.module->source_lines(*site.instruction);
  std::erase_if(lines, [](const ptx::SourceLine& line) { return line.line == 0; });
  const auto own = std::ranges::find_if_not(lines, is_library_header, &ptx::SourceLine::file);
  if (own != lines.end()) return Location{std::string(own->file), own->line};
  if (lines.empty() || !site.function->is_kernel) return std::nullopt;
  return Location{std::string(lines.back().file), lines.back().line};
}

// An instruction with no line has that of the one before it, and a function with none that of its first call.
void assign_lines(Listing& listing) {
  std::map<Location, std::uint32_t> numbers;
  std::map<std::string_view, Location> calls;
  std::vector<const std::uint32_t*> number_of;
  const ptx::Function* function = nullptr;
  std::uint32_t ptx_location = ptx::no_location;
  auto current = numbers.end();
  for (const emulator::InstructionSite& site : listing.kernel.instructions) {
    const ptx::Instruction& instruction = *site.instruction;
    if (site.function != function || instruction.location != ptx_location) {
      std::optional<Location> line = user_line(site);
      if (!line && site.function != function) line = calls[site.function->name];
      if (line) current = numbers.try_emplace(*line).first;
    }
    function = site.function;
    ptx_location = instruction.location;
    number_of.push_back(&current->second);
    if (instruction.opcode == ptx::Opcode::call && instruction.operands.size() > 1) {
      calls.try_emplace(instruction.operands[1].name, current->first);
    }
  }
  for (auto& [location, number] : numbers) {
    number = static_cast<std::uint32_t>(listing.lines.size());
    listing.lines.push_back(location);
  }
  for (std::size_t id = 0; id < number_of.size(); ++id) listing.entries[id].line = *number_of[id];
}

}  // namespace

Listing::Listing(const emulator::Kernel& code) : kernel(code), entries(code.instructions.size()), sites(1) {
  assign_lines(*this);
  for (emulator::InstructionId id = 0; id < entries.size(); ++id) {
    if (!accesses_memory(*kernel.instructions[id].instruction)) continue;
    entries[id].site = static_cast<std::uint32_t>(sites.size());
    sites.push_back({id});
  }
  bool stray_doubles = false;
  for (emulator::InstructionId first = 0; first < entries.size();) {
    const Flow flow(*kernel.instructions[first].function);
    const auto own = std::span(entries).subspan(first, flow.size());
    for (Index index = 0; index < flow.size(); ++index) own[index].issued_with = first + flow.issued_with[index];
    lower(flow, own);
    describe_sites(flow, own, sites);
    find_chains(flow, own, sites);
    find_costly_math(flow, own);
    stray_doubles |= find_stray_doubles(flow, own, stray_doubles);
    if (!is_math_library(flow.function)) live_words = std::max(live_words, find_pressure(flow, own));
    synchronizes_by_hand |= counts::synchronizes_by_hand(flow);
    polls_memory |= counts::polls_memory(flow);
    first += flow.size();
  }
}

}  // namespace warpgauge::counts
