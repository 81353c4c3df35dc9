#include "toolchain/nvcc.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "toolchain/build_hints.hpp"

namespace warpgauge {
namespace fs = std::filesystem;
namespace {

// The start of a header's name, and what a program that includes it needs.
constexpr auto implied_flags = std::to_array<std::pair<std::string_view, const char*>>({
    {"cublasLt.h", "-lcublasLt"},
    {"cublas", "-lcublas"},
    {"curand.h", "-lcurand"},
    {"cufft", "-lcufft"},
    {"cusparse", "-lcusparse"},
    {"cusolver", "-lcusolver"},
    {"cudnn", "-lcudnn"},
    {"nccl.h", "-lnccl"},
    {"nvrtc.h", "-lnvrtc"},
    {"nvml.h", "-lnvidia-ml"},
    {"cuda.h", "-lcuda"},
    {"omp.h", "-Xcompiler=-fopenmp"},
});

// Collects the names of the headers that a file includes, through the user's own headers too.
void collect_headers(const fs::path& file, std::vector<fs::path> folders, std::set<std::string>& headers) {
  const std::string text = read_file(file);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw Error("{} is saved as UTF-16, which nvcc cannot read; save it as UTF-8", file.string());
  folders.insert(folders.begin(), file.parent_path());
  for (std::string_view line : split(text, '\n')) {
    line = trim(line.starts_with("\xEF\xBB\xBF") ? line.substr(3) : line);
    if (!line.starts_with('#') || !trim(line.substr(1)).starts_with("include")) continue;
    const std::size_t open = line.find_first_of("<\""), close = line.find_first_of(">\"", open + 1);
    if (open == std::string_view::npos || close == std::string_view::npos) continue;
    const std::string name(line.substr(open + 1, close - open - 1));
    if (!headers.insert(name).second) continue;
    std::error_code ignored;
    const auto folder =
        std::ranges::find_if(folders, [&](const auto& in) { return fs::is_regular_file(in / name, ignored); });
    if (folder != folders.end()) collect_headers(*folder / name, folders, headers);
  }
}

std::vector<std::string> library_flags(const BuildRequest& request) {
  std::vector<fs::path> folders;
  for (std::size_t i = 0; i < request.flags.size(); ++i) {
    const std::string& flag = request.flags[i];
    if (flag.starts_with("-I"))
      folders.emplace_back(flag == "-I" && i + 1 < request.flags.size() ? request.flags[i + 1] : flag.substr(2));
  }
  std::set<std::string> headers;
  for (const fs::path& source : request.sources) collect_headers(source, folders, headers);
  std::vector<std::string> flags;
  for (const auto& [start, flag] : implied_flags) {
    const auto next = headers.lower_bound(std::string(start));
    if (next != headers.end() && next->starts_with(start)) flags.emplace_back(flag);
  }
  return flags;
}

// Machine code where nvcc knows the card. Otherwise PTX of the nearest that it does know, for the driver or the
// emulator.
std::vector<std::string> architecture_flags(const Toolkit& toolkit, const std::vector<int>& capabilities) {
  const std::vector<int> known = toolkit.architectures();
  std::vector<std::string> flags;
  for (const int capability : std::set(capabilities.begin(), capabilities.end())) {
    const auto after = std::ranges::upper_bound(known, capability);
    const int target = after == known.begin() ? *after : *std::prev(after);
    flags.push_back(fmt::format("-gencode=arch=compute_{0},code=[sm_{0},compute_{0}]", target));
  }
  return flags;
}

}  // namespace

bool is_source(const fs::path& path) {
  constexpr std::array extensions = {".cu", ".cpp", ".cc", ".cxx", ".c", ".o", ".a"};
  return std::ranges::count(extensions, path.extension()) != 0;
}

std::vector<std::string> nvcc_flags(const Toolkit& toolkit, const BuildRequest& request) {
  const auto given = [&](std::initializer_list<const char*> starts) {
    return std::ranges::any_of(request.flags, [&](const std::string& flag) {
      return std::ranges::any_of(starts, [&](const char* start) { return flag.starts_with(start); });
    });
  };
  std::vector<std::string> flags = {"-Xcompiler=-g1"};
  if (!given({"-O", "--optimize"})) flags.emplace_back("-O2");
  if (!given({"-G", "--device-debug", "-lineinfo", "--generate-line-info"})) flags.emplace_back("-lineinfo");
  if (!given({"-arch", "--gpu-architecture", "-gencode", "--generate-code"})) {
    std::ranges::copy(architecture_flags(toolkit, request.capabilities), std::back_inserter(flags));
  }
  std::ranges::copy(request.flags, std::back_inserter(flags));
  if (request.shared_runtime) flags.emplace_back("-cudart=shared");
  std::ranges::copy(library_flags(request), std::back_inserter(flags));
  return flags;
}

std::string compile(const Toolkit& toolkit, const std::vector<fs::path>& sources, const std::vector<std::string>& flags,
                    const fs::path& executable) {
  Command command{{toolkit.tool("nvcc"), "-o", executable}, {{"TMPDIR", executable.parent_path()}}};
  for (const fs::path& source : sources) {
    // nvcc hands names to a shell, inside double quotes.
    if (fs::absolute(source).string().find_first_of("$`\"\\") != std::string::npos) {
      throw Error("{}: nvcc would let a shell expand the $, `, \" or \\ in this path; rename it", source.string());
    }
    command.words.push_back(source.string().starts_with('-') ? "." / source : source);
  }
  // A header that is included but not used must not make the program need its library.
  command.words.emplace_back("-Xlinker=--as-needed");
  std::ranges::copy(flags, std::back_inserter(command.words));
  for (const std::string& folder : toolkit.library_folders()) {
    command.words.insert(command.words.end(),
                         {"-L" + folder + "/stubs", "-Xlinker=--enable-new-dtags,-rpath," + folder});
  }
  const Captured result = capture(command);
  const std::string message(trim(result.output + result.errors));
  if (result.exit.code == 0) return message;
  throw Error("nvcc could not build {}:\n{}{}", sources.front().string(), message, build_hints(message));
}

}  // namespace warpgauge
