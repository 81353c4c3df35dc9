#include "support/records.hpp"

#include <unistd.h>

#include "record/json.hpp"

namespace warpgauge::test {
namespace fs = std::filesystem;

Outcome run_and_read(Device device, std::vector<std::string> arguments) {
  const TemporaryFolder home;
  if (device == Device::emulator) arguments.insert(arguments.begin(), "--emulate");
  arguments.insert(arguments.begin(), {"run", "--json", home / "record.json"});
  const Captured captured = run_warpgauge(home, arguments);
  if (!fs::exists(home / "record.json")) throw Error("there is no record:\n{}", captured.errors);
  return {captured, record_from_json(read_file(home / "record.json"))};
}

fs::path test_program(const std::string& name, Device device) {
  const fs::path source = source_path("tests/programs") / (name + ".cu");
  fs::path built = build_path("test-programs") / (name + (device == Device::gpu ? "-gpu" : "-emulator"));
  const auto is_older = [&](const fs::path& input) { return fs::last_write_time(input) < fs::last_write_time(built); };
  if (fs::exists(built) && is_older(source) && is_older(source.parent_path() / "scenarios.cuh")) return built;
  fs::create_directories(built.parent_path());
  const fs::path draft = fmt::format("{}.{}", built.string(), getpid());
  std::vector<std::string> arguments = {source, "-o",        draft,
                                        "-g",   "-lineinfo", "-gencode=arch=compute_75,code=compute_75"};
  arguments.emplace_back(device == Device::gpu ? "-arch=native" : "-cudart=shared");
  nvcc(arguments);
  fs::rename(draft, built);
  return built;
}

const Finding& finding(const Record& record, std::string_view id) {
  const auto found = std::ranges::find(record.findings, id, &Finding::id);
  if (found == record.findings.end()) throw Error("no {} among {}", id, testing::PrintToString(finding_ids(record)));
  return *found;
}

const Kernel& kernel(const Record& record, std::string_view name) {
  const auto found = std::ranges::find(record.kernels, name, &Kernel::name);
  if (found == record.kernels.end()) throw Error("no kernel {} among {}", name, record.kernels.size());
  return *found;
}

std::vector<std::string> finding_ids(const Record& record) {
  std::vector<std::string> ids;
  std::ranges::transform(record.findings, std::back_inserter(ids), &Finding::id);
  return ids;
}

std::string source_of(const Record& record, const Finding& finding) {
  return quoted_line(record.sources, finding.source);
}

}  // namespace warpgauge::test
