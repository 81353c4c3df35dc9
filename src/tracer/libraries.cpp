#include "tracer/libraries.hpp"

#include <link.h>

#include <array>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "events/libraries.hpp"
#include "events/settings.hpp"
#include "events/versions.hpp"

namespace warpgauge::tracer {
namespace {

// The releases whose activity records start with the fields that we read.
constexpr int newest_major = 13, oldest_major = 12;

std::string cupti_file(int major) { return "libcupti.so." + std::to_string(major); }

// NVIDIA's wheels put CUPTI beside the runtime, or in a sister folder.
std::vector<std::string> cupti_folders() {
  std::vector<std::string> folders;
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t, void* found) {
        const std::string path = info->dlpi_name;
        if (!events::file_starts_with(path, {"libcudart.so"})) return 0;
        const std::string folder = path.substr(0, path.rfind('/') + 1);
        *static_cast<std::vector<std::string>*>(found) = {folder, folder + "../../cuda_cupti/lib/"};
        return 1;
      },
      &folders);
  const char* given = std::getenv(events::cupti_variable);
  std::istringstream list(given != nullptr ? given : "");
  for (std::string folder; std::getline(list, folder, ':');) folders.push_back(folder + "/");
  folders.emplace_back();  // the loader's own search path
  return folders;
}

void* open_cupti() {
  const int driver_major = driver_version() / 1000;
  for (int major = newest_major; major >= oldest_major; --major) {
    if (void* loaded = dlopen(cupti_file(major).c_str(), RTLD_NOW | RTLD_NOLOAD)) return loaded;
  }
  for (int major = std::min(driver_major, newest_major); major >= oldest_major; --major) {
    for (const std::string& folder : cupti_folders()) {
      if (void* opened = dlopen((folder + cupti_file(major)).c_str(), RTLD_NOW)) return opened;
    }
  }
  const std::string driver_cuda = events::format_version(driver_version());
  if (driver_major < oldest_major)
    throw std::runtime_error("the driver is for CUDA " + driver_cuda + "; 12.0 is the least");
  throw std::runtime_error("no CUPTI library suits this driver (CUDA " + driver_cuda +
                           "). Install the CUDA toolkit's cupti package, or put the folder of " +
                           cupti_file(std::min(driver_major, newest_major)) + " on LD_LIBRARY_PATH");
}

}  // namespace

const Driver& driver() {
  static const Driver functions{dlopen("libcuda.so.1", RTLD_NOW)};
  return functions;
}

int driver_version() {
  int version = 0;
  driver().cuDriverGetVersion(&version);
  return version;
}

const Cupti& cupti() {
  static const Cupti functions{open_cupti()};
  return functions;
}

// Before 13.0, CUPTI numbered its interfaces one by one: 19 came with 12.0 and 28 with 12.9.
int cupti_version() {
  constexpr std::uint32_t first_of_12 = 19, first_dotted = 130000;
  std::uint32_t version = 0;
  check(cupti().cuptiGetVersion(&version), "ask CUPTI for its version");
  if (version < first_of_12 || version / 10000 > newest_major) {
    throw std::runtime_error("CUPTI has interface version " + std::to_string(version) +
                             ", and warpgauge reads those of CUDA 12 and 13");
  }
  constexpr std::array minor_of_12 = {0, 2, 3, 4, 5, 6, 6, 8, 9, 9};
  return version < first_dotted ? 12000 + 10 * minor_of_12.at(version - first_of_12)
                                : static_cast<int>(version / 10000 * 1000 + version / 100 % 100 * 10);
}

void check(CUptiResult result, const char* action) {
  if (result == CUPTI_SUCCESS) return;
  if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED) {
    throw std::runtime_error(
        "another profiler holds CUPTI, which serves only one. Run without Nsight, cuda-gdb, compute-sanitizer or the "
        "program's own profiler");
  }
  const char* name = "an unknown error";
  cupti().cuptiGetResultString(result, &name);
  throw std::runtime_error(std::string("could not ") + action + ": " + name);
}

}  // namespace warpgauge::tracer
