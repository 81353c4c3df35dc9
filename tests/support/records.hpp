#pragma once

#include "record/record.hpp"
#include "support/support.hpp"

namespace warpgauge::test {

enum class Device : std::uint8_t { emulator, gpu };

struct Outcome {
  Captured captured;
  Record record;
};

// `warpgauge run` with these arguments, and the record that it saved.
Outcome run_and_read(Device device, std::vector<std::string> arguments);

// tests/programs/<name>.cu, built once for the device and kept in the build tree.
std::filesystem::path test_program(const std::string& name, Device device);

// The first with this id or name; throws if there is none.
const Finding& finding(const Record& record, std::string_view id);
const Kernel& kernel(const Record& record, std::string_view name);

std::vector<std::string> finding_ids(const Record& record);

// The text of the line that a finding points to.
std::string source_of(const Record& record, const Finding& finding);

}  // namespace warpgauge::test
