#include "tracer/images.hpp"

#include <elf.h>

#include <cstring>
#include <mutex>
#include <span>
#include <unordered_map>

#include "base/text.hpp"
#include "toolchain/fat_binary_layout.hpp"
#include "tracer/own_work.hpp"

namespace warpgauge::tracer {
namespace {

// The driver has accepted whatever is read here, so its sizes can be trusted.
using namespace fat_binary;

constexpr std::size_t max_copy = std::size_t{16} << 20;

struct Images {
  std::mutex mutex;
  std::unordered_map<const void*, std::shared_ptr<const Image>> by_handle;
  std::uint64_t count = 0;
};

// Each of these calls starts with where to put the new handle, and what it comes from.
struct HandleParameters {
  void** result;
  const void* origin;
};

bool has_magic(const void* bytes, std::uint32_t magic) { return std::memcmp(bytes, &magic, sizeof magic) == 0; }

void remember(const HandleParameters& given, Image image) {
  const auto* bytes = static_cast<const char*>(given.origin);
  if (has_magic(bytes, wrapper_magic)) {
    image.wrapper = bytes;
  } else if (std::memcmp(bytes, ELFMAG, SELFMAG) != 0) {
    const std::string_view code = has_magic(bytes, container_magic) ? container_at(bytes) : bytes;
    if (probe::in_library(bytes)) image.wrapper = bytes;
    if (code.size() <= max_copy && image.wrapper == nullptr) image.copy = code;
  }
  auto& images = lasting<Images>();
  const std::lock_guard guard(images.mutex);
  image.id = ++images.count;
  images.by_handle[*given.result] = std::make_shared<const Image>(std::move(image));
}

}  // namespace

std::string Image::code() const {
  if (wrapper == nullptr) return copy;
  const auto& [magic, version, container, units] = *static_cast<const Wrapper*>(wrapper);
  std::string containers(container_at(container));
  for (const void* const* unit = version == linked_wrapper_version ? units : nullptr;
       unit != nullptr && *unit != nullptr; ++unit) {
    if (has_magic(*unit, container_magic)) containers += container_at(*unit);
  }
  return containers;
}

CUdeviceptr Image::address_of(const std::string& variable) const {
  CUdeviceptr address = 0;
  const CUresult status = library != nullptr ? driver().cuLibraryGetGlobal(&address, nullptr, library, variable.c_str())
                                             : driver().cuModuleGetGlobal(&address, nullptr, module, variable.c_str());
  return status == CUDA_SUCCESS ? address : 0;
}

std::shared_ptr<const Image> image_of(const void* handle) {
  auto& images = lasting<Images>();
  const std::lock_guard guard(images.mutex);
  const auto found = images.by_handle.find(handle);
  return found != images.by_handle.end() ? found->second : nullptr;
}

void library_loaded(const Arguments& arguments, OpenCall& /*open*/) {
  const auto& given = arguments.as<HandleParameters>();
  if (arguments.status() == CUDA_SUCCESS) remember(given, {.library = static_cast<CUlibrary>(*given.result)});
}

void module_loaded(const Arguments& arguments, OpenCall& /*open*/) {
  const auto& given = arguments.as<HandleParameters>();
  if (arguments.status() == CUDA_SUCCESS) remember(given, {.module = static_cast<CUmodule>(*given.result)});
}

void handle_derived(const Arguments& arguments, OpenCall& /*open*/) {
  if (arguments.status() != CUDA_SUCCESS) return;
  const auto& given = arguments.as<HandleParameters>();
  std::shared_ptr<const Image> image = image_of(given.origin);
  auto& images = lasting<Images>();
  const std::lock_guard guard(images.mutex);
  images.by_handle[*given.result] = std::move(image);
}

void note_debug_kernels(const CUpti_ModuleResourceData& module) {
  const auto* header = reinterpret_cast<const Elf64_Ehdr*>(module.pCubin);
  if (header == nullptr || module.cubinSize < sizeof *header || std::memcmp(header, ELFMAG, SELFMAG) != 0) return;
  if (header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr) > module.cubinSize) return;
  if (header->e_shstrndx >= header->e_shnum) return;
  const std::span sections(reinterpret_cast<const Elf64_Shdr*>(module.pCubin + header->e_shoff), header->e_shnum);
  const Elf64_Shdr& table = sections[header->e_shstrndx];
  const std::string_view names(module.pCubin + table.sh_offset, table.sh_size);
  if (!contains(names, ".nv_debug_info_reg_sass")) return;  // -lineinfo alone does not make this section
  constexpr std::string_view code_prefix = ".text.";
  for (const Elf64_Shdr& section : sections) {
    const std::string_view name = &names.at(section.sh_name);
    if (name.starts_with(code_prefix)) probe::send(events::DebugKernel{probe::intern(name.substr(code_prefix.size()))});
  }
}

}  // namespace warpgauge::tracer
