#include "launch/run.hpp"

#include "base/calendar.hpp"
#include "base/error.hpp"
#include "gpus/catalogue.hpp"
#include "launch/builds.hpp"
#include "launch/environment.hpp"
#include "launch/local_gpus.hpp"
#include "launch/signals.hpp"
#include "launch/source_files.hpp"
#include "launch/supervise.hpp"
#include "toolchain/nvcc.hpp"

namespace warpgauge {
namespace fs = std::filesystem;
namespace {

Program describe_program(const RunRequest& request) {
  Program program{.command = request.program};
  std::ranges::copy(request.arguments, std::back_inserter(program.command));
  if (program.command.empty()) throw Error("name a source file or an executable, or put a command after --");
  program.name = fs::path(program.command.front()).filename();
  if (request.program.empty() && program.command.size() > 1 && fs::path(program.command[1]).has_extension()) {
    program.name += " " + fs::path(program.command[1]).filename().string();
  }
  return program;
}

bool needs_building(const RunRequest& request) {
  const bool sources = !request.program.empty() && is_source(request.program.front());
  for (std::size_t i = 0; i < request.program.size(); ++i) {
    const std::string& file = request.program[i];
    if (i > 0 && !(sources && is_source(file))) {
      throw Error("'{}' is not a source file; the program's own arguments go after --", file);
    }
    if (sources && !fs::is_regular_file(file)) throw Error("{}: there is no such file", file);
  }
  if (!sources && !request.nvcc_flags.empty()) throw Error("--nvcc-flags needs source files to build");
  return sources;
}

// A PROGRAM in the current folder needs no "./". A command after -- is looked up as a shell would.
std::vector<std::string> existing_command(const RunRequest& request, std::vector<std::string> words) {
  std::string& name = words.front();
  if (!request.program.empty() && fs::path(name).filename() == name && fs::exists(name)) name.insert(0, "./");
  if (find_executable(name)) return words;
  if (name.ends_with(".py") && fs::exists(name))
    throw Error("{0} is not executable; try: warpgauge run -- python {0}", name);
  if (fs::exists(name)) throw Error("{} is neither an executable nor a source file (.cu, .cpp, .c)", name);
  throw Error("{}: there is no such file or command", name);
}

std::vector<std::string> build_command(const RunRequest& request, const Setup& setup, std::vector<int> capabilities,
                                       Record& record) {
  if (!setup.toolkit)
    throw Error("building {} needs nvcc, and no CUDA toolkit was found; set CUDA_HOME", request.program[0]);
  const BuildRequest build{{request.program.begin(), request.program.end()},
                           request.nvcc_flags,
                           std::move(capabilities),
                           setup.emulated.has_value()};
  record.program.nvcc_flags = nvcc_flags(*setup.toolkit, build);
  record.software.toolkit = setup.toolkit->version();
  const fs::path folder = setup.folder / "build";
  fs::create_directory(folder);
  std::vector<std::string> words = {folder / build.sources.front().stem()};
  const std::string warnings = compile(*setup.toolkit, build.sources, record.program.nvcc_flags, words.front());
  if (!warnings.empty()) fmt::print(stderr, "{}\n", warnings);
  std::ranges::copy(request.arguments, std::back_inserter(words));
  return words;
}

// The card that the emulator stands for, or nothing to use the real one.
std::optional<Gpu> choose_emulated(const RunRequest& request, const LocalGpus& local) {
  if (request.emulate || local.capabilities.empty()) return find_gpu(request.gpu.empty() ? default_gpu : request.gpu);
  if (!request.gpu.empty() || request.sample) {
    throw Error("{} is for the emulator, and this machine has a GPU; add --emulate",
                request.sample ? "--sample" : "--gpu");
  }
  return std::nullopt;
}

}  // namespace

RunResult run_program(const RunRequest& request) {
  Record outline{.created = utc_now(), .program = describe_program(request), .narrowing = request.narrowing};
  const bool building = needs_building(request);
  catalogue();  // a damaged file of the user's cards must fail before the program starts
  const LocalGpus local = request.emulate ? LocalGpus{} : find_local_gpus();
  const Interrupts interrupts;
  const TemporaryFolder folder;
  const Setup setup{folder.path(), find_toolkit(), choose_emulated(request, local)};

  outline.software = {.warpgauge = WARPGAUGE_VERSION, .driver = local.driver};
  if (setup.emulated) {
    outline.origin = Origin::emulated;
    outline.gpus = {*setup.emulated};
    outline.emulation.emplace();
    if (!local.problem.empty()) outline.notes.push_back(fmt::format("The driver offers no GPU: {}.", local.problem));
  }
  const std::vector capabilities =
      setup.emulated ? std::vector{setup.emulated->architecture.compute_capability} : local.capabilities;
  const std::vector<std::string> words = building ? build_command(request, setup, capabilities, outline)
                                                  : existing_command(request, outline.program.command);
  if (Interrupts::count() != 0) throw Error("interrupted before the program started");

  RunResult result = supervise(instrumented(words, request, setup), request, setup, std::move(outline));
  quote_sources(result.record);
  if (setup.toolkit && Interrupts::count() == 0) add_builds(result.record, setup.toolkit->tool("ptxas"), setup.folder);
  return result;
}

}  // namespace warpgauge
