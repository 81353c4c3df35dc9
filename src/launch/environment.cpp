#include "launch/environment.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "events/settings.hpp"
#include "toolchain/executable.hpp"

namespace warpgauge {
namespace fs = std::filesystem;
namespace {

void prepend(Command& command, const char* variable, const std::string& value) {
  const char* inherited = std::getenv(variable);
  std::string& list = command.environment.try_emplace(variable, inherited != nullptr ? inherited : "").first->second;
  list = list.empty() ? value : value + ":" + list;
}

// The loader splits its lists at spaces and colons, so an installation with one in its path goes by a link.
fs::path loadable_folder(const Setup& setup) {
  fs::path folder = private_folder();
  if (folder.string().find_first_of(" :") == std::string::npos) return folder;
  fs::create_directory_symlink(folder, setup.folder / "lib");
  return setup.folder / "lib";
}

fs::path helper(const fs::path& path) {
  if (!fs::exists(path)) throw Error("this installation lacks {}; install warpgauge again", path.string());
  return path;
}

void add_tracer(Command& command, const RunRequest& request, const Setup& setup, const fs::path& helpers) {
  constexpr const char* injection_variable = "CUDA_INJECTION64_PATH";
  if (const char* other = std::getenv(injection_variable); other != nullptr && *other != 0) {
    throw Error("another profiler holds CUPTI: {} is already {}. Run warpgauge outside it", injection_variable, other);
  }
  command.environment[injection_variable] = helper(helpers / "libwarpgauge_tracer.so");
  if (setup.toolkit) prepend(command, events::cupti_variable, join(setup.toolkit->library_folders(), ":"));
  if (request.counts) command.environment[events::counts_variable] = "1";
  if (!request.narrowing.kernel.empty()) command.environment[events::kernel_variable] = request.narrowing.kernel;
}

void add_stand_in(Command& command, const RunRequest& request, const Setup& setup, const fs::path& helpers) {
  const Linkage linkage = read_linkage(find_executable(command.words.front()).value());
  if (linkage.has_static_runtime()) {
    throw Error(
        "{} has the CUDA runtime linked in statically, so it needs a GPU. For the emulator, build it with nvcc's "
        "-cudart=shared, or in CMake with -DCMAKE_CUDA_RUNTIME_LIBRARY=Shared",
        command.words.front());
  }
  const fs::path stand_ins = helper(helpers / "standin");
  prepend(command, "LD_LIBRARY_PATH", stand_ins);
  for (const std::string& library : linkage.needed_libraries) {
    // A search path built into the executable would come before ours.
    if (fs::exists(stand_ins / library)) prepend(command, "LD_PRELOAD", stand_ins / library);
  }
  command.environment[events::emulate_variable] = setup.emulated->id;
  if (request.sample) command.environment[events::sample_variable] = "1";
  if (setup.toolkit) command.environment[events::ptxas_variable] = setup.toolkit->tool("ptxas");
}

}  // namespace

Command instrumented(std::vector<std::string> words, const RunRequest& request, const Setup& setup) {
  const fs::path helpers = loadable_folder(setup), probe = helper(helpers / "libwarpgauge_probe.so");
  Command command{std::move(words), {{events::folder_variable, setup.folder}, {"NVTX_INJECTION64_PATH", probe}}};
  (setup.emulated ? add_stand_in : add_tracer)(command, request, setup, helpers);
  prepend(command, "LD_PRELOAD", probe);
  prepend(command, "ASAN_OPTIONS", "verify_asan_link_order=0");  // or a sanitised program refuses any preloading
  return command;
}

}  // namespace warpgauge
