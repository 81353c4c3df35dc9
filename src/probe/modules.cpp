#include "probe/modules.hpp"

#include <link.h>
#include <pthread.h>

#include <climits>
#include <cstdlib>

#include "base/text.hpp"
#include "events/libraries.hpp"

namespace warpgauge::probe {
namespace {

struct Module {
  std::uintptr_t begin, size, base;
  const char* path;
  Owner owner;
  std::atomic<events::TextId> name;
  std::atomic<bool> ready;
};

// Entries are only ever added, so readers take no lock.
std::array<Module, 512> modules;
std::atomic<std::size_t> module_count = 0;

[[maybe_unused]] const int fork_handler = pthread_atfork(nullptr, nullptr, [] {
  for (std::size_t i = 0; i < std::min(module_count.load(), modules.size()); ++i) modules[i].name = 0;
});

Owner owner_by_path(std::string_view path) {
  if (events::file_starts_with(path, {"libwarpgauge_"}) || contains(path, "/standin/lib")) return Owner::warpgauge;
  if (events::file_starts_with(path, {"libcuda.", "libcupti", "libnvidia-"})) return Owner::driver;
  return events::is_library(path) ? Owner::library : Owner::program;
}

struct Search {
  std::uintptr_t address;
  Module* found;
};

int add_if_holding(dl_phdr_info* info, std::size_t /*size*/, void* data) {
  auto& search = *static_cast<Search*>(data);
  for (int i = 0; i < info->dlpi_phnum; ++i) {
    const auto& segment = info->dlpi_phdr[i];
    const std::uintptr_t begin = info->dlpi_addr + segment.p_vaddr;
    if (segment.p_type != PT_LOAD || search.address - begin >= segment.p_memsz) continue;
    if (const std::size_t slot = module_count++; slot < modules.size()) {
      Module& module = *(search.found = &modules[slot]);
      module.begin = begin;
      module.size = segment.p_memsz;
      module.base = info->dlpi_addr;
      module.path = *info->dlpi_name != 0 ? info->dlpi_name : "/proc/self/exe";
      module.owner = owner_by_path(info->dlpi_name);
      module.ready = true;
    }
    return 1;
  }
  return 0;
}

Module* module_at(const void* pointer) {
  Search search{reinterpret_cast<std::uintptr_t>(pointer), nullptr};
  for (std::size_t i = 0; i < std::min(module_count.load(), modules.size()); ++i) {
    if (modules[i].ready && search.address - modules[i].begin < modules[i].size) return &modules[i];
  }
  dl_iterate_phdr(add_if_holding, &search);
  return search.found;
}

}  // namespace

Owner owner_of(const void* address) {
  const Module* module = module_at(address);
  return module != nullptr ? module->owner : Owner::program;
}

bool in_library(const void* address) { return owner_of(address) == Owner::library; }

events::Frame frame_of(const void* address) {
  Module* module = module_at(address);
  if (module == nullptr) return {};
  if (module->name == 0) {
    std::array<char, PATH_MAX> path;
    const events::Text text{new_text_id()};
    send(text, realpath(module->path, path.data()) != nullptr ? path.data() : module->path);
    module->name = text.id;
  }
  return {module->name, reinterpret_cast<std::uintptr_t>(address) - module->base};
}

}  // namespace warpgauge::probe
