#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/dim3.hpp"
#include "ptx/instruction.hpp"

namespace warpgauge::ptx {

enum class Linkage : std::uint8_t { internal, visible, weak, external };

constexpr std::uint64_t align_up(std::uint64_t offset, std::uint64_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

// Part of an initial value that is another symbol's address.
struct Relocation {
  std::uint64_t offset = 0;
  std::string symbol;
  std::int64_t addend = 0;
  std::uint8_t first_byte = 0, bytes = 8;  // which bytes of the address go there
};

struct Variable {
  std::string name;
  Space space = Space::global;
  Linkage linkage = Linkage::internal;
  bool managed = false;
  std::uint64_t size = 0;  // 0 for `extern __shared__`
  std::uint32_t alignment = 1;
  std::uint64_t offset = 0;        // of a parameter, in the packed arguments
  std::vector<std::byte> initial;  // may be shorter than size: the rest is zero
  std::vector<Relocation> relocations;
};

struct Label {
  std::string name;
  std::uint32_t instruction = 0;       // the one that follows it; may be instructions.size()
  std::vector<std::uint32_t> targets;  // of a .branchtargets list: other labels
};

struct Function {
  std::string name;  // mangled
  bool is_kernel = false;
  bool defined = false;  // false for a bare declaration
  Linkage linkage = Linkage::internal;

  // The parameters, then the results, then whatever the body declares.
  std::vector<Variable> variables;
  std::uint32_t parameter_count = 0, result_count = 0;
  std::uint32_t parameter_bytes = 0;

  std::optional<Dim3> max_threads, required_threads;  // .maxntid, .reqntid
  std::vector<Type> registers;                        // those that are used
  std::vector<Label> labels;
  std::vector<Instruction> instructions;
  std::uint32_t ptx_line = 0;
};

struct Location {
  std::uint32_t file = 0;  // a key of Module::files
  std::uint32_t line = 0, column = 0;
  std::uint32_t inlined_at = no_location;  // the call that this was inlined into: always an earlier location
};

struct SourceLine {
  std::string_view file;
  std::uint32_t line = 0;
};

struct Module {
  std::uint32_t version = 0;  // 90 for .version 9.0
  std::uint32_t target = 0;   // 75 for sm_75
  bool debug = false;         // built with -G
  std::vector<Function> functions;
  std::vector<Variable> variables;  // with the .global and .const ones declared inside functions
  std::map<std::uint32_t, std::string> files;
  std::vector<Location> locations;

  // The instruction's own line first, then each call that it was inlined into. Empty without -lineinfo.
  std::vector<SourceLine> source_lines(const Instruction& instruction) const;
};

// Throws Error, with the line, on text that is not PTX. An unknown instruction is no error: its opcode is `unknown`.
Module parse(std::string_view text);

}  // namespace warpgauge::ptx
