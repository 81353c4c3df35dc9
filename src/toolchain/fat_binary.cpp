#include "toolchain/fat_binary.hpp"

#include <lz4.h>
#include <zstd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <memory>

#include "toolchain/fat_binary_layout.hpp"

namespace warpgauge {
namespace {

using namespace fat_binary;

constexpr std::uint16_t ptx_entry = 1, cubin_entry = 2;
constexpr std::uint64_t zstd_flag = 0x8000, lz4_flag = 0x2000;
constexpr std::uint64_t largest_image = 1U << 30;
constexpr std::uint64_t best_lz4_ratio = 255;

struct EntryHeader {
  std::uint16_t kind, version;
  std::uint32_t header_size;
  std::uint64_t padded_size;
  std::uint32_t compressed_size, options_offset, code_version, architecture;
  std::uint64_t name, flags, unused, plain_size;
};

std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    throw Error("the fat binary is cut short: {} bytes at byte {} do not fit in {}", size, offset, bytes.size());
  }
  return bytes.substr(offset, size);
}

DeviceImage image_of(const EntryHeader& entry, std::string_view payload) {
  using enum DeviceImage::Compression;
  const auto compression = (entry.flags & zstd_flag) != 0 ? zstd : (entry.flags & lz4_flag) != 0 ? lz4 : none;
  return {.kind = entry.kind == ptx_entry ? DeviceImage::Kind::ptx : DeviceImage::Kind::cubin,
          .compression = compression,
          .architecture = static_cast<int>(entry.architecture & 0xffff),
          .stored = compression == none ? payload : slice(payload, 0, entry.compressed_size),
          .plain_size = compression == none ? payload.size() : entry.plain_size};
}

// The buffer grows with the output, so that a false size cannot claim memory.
std::string unpack_zstd(std::string_view stored, std::uint64_t plain_size) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_inBuffer input{stored.data(), stored.size(), 0};
  std::string plain;
  for (std::size_t more = 1; more != 0 && plain.size() <= plain_size;) {
    const std::size_t start = plain.size();
    plain.resize(start + ZSTD_DStreamOutSize());
    ZSTD_outBuffer output{plain.data(), plain.size(), start};
    more = ZSTD_decompressStream(context.get(), &output, &input);
    if (ZSTD_isError(more) != 0) throw Error("the fat binary is damaged: zstd says \"{}\"", ZSTD_getErrorName(more));
    if (more != 0 && output.pos == start && input.pos == input.size) throw Error("the fat binary is cut short");
    plain.resize(output.pos);
  }
  return plain;
}

std::string unpack_lz4(std::string_view stored, std::uint64_t plain_size) {
  std::string plain(std::min(plain_size, stored.size() * best_lz4_ratio), '\0');
  const int size =
      LZ4_decompress_safe(stored.data(), plain.data(), static_cast<int>(stored.size()), static_cast<int>(plain.size()));
  if (size < 0) throw Error("the fat binary is damaged: its LZ4 data cannot be decoded");
  plain.resize(size);
  return plain;
}

// From `address` to the end of the readable memory around it.
std::string_view readable_from(const void* address) {
  const auto first = reinterpret_cast<std::uintptr_t>(address);
  std::uintptr_t end = first;
  std::ifstream maps("/proc/self/maps");
  std::uintptr_t from = 0, to = 0;
  char dash = 0, readable = 0;
  while (maps >> std::hex >> from >> dash >> to >> readable && from <= end) {
    if (end < to && readable == 'r') end = to;
    maps.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  }
  return {static_cast<const char*>(address), end - first};
}

template <class Accept, class Rank>
std::optional<DeviceImage> best_of(const std::vector<DeviceImage>& images, Accept accept, Rank rank) {
  std::optional<DeviceImage> best;
  for (const DeviceImage& image : images) {
    if (accept(image) && (!best || rank(image.architecture) > rank(best->architecture))) best = image;
  }
  return best;
}

}  // namespace

std::string DeviceImage::unpack() const {
  if (std::max<std::uint64_t>(plain_size, stored.size()) > largest_image) {
    throw Error("the fat binary is damaged: an image claims {} bytes", plain_size);
  }
  std::string plain = compression == Compression::zstd  ? unpack_zstd(stored, plain_size)
                      : compression == Compression::lz4 ? unpack_lz4(stored, plain_size)
                                                        : std::string(stored);
  if (plain.size() != plain_size) throw Error("the fat binary is damaged: an image lacks its {} bytes", plain_size);
  if (kind == Kind::ptx) plain.resize(std::strlen(plain.c_str()));
  return plain;
}

std::optional<DeviceImage> FatBinary::best_ptx(int compute_capability) const {
  return best_of(
      images, [](const DeviceImage& image) { return image.kind == DeviceImage::Kind::ptx; },
      [&](int architecture) { return architecture <= compute_capability ? architecture : -architecture; });
}

std::optional<DeviceImage> FatBinary::best_cubin(int compute_capability) const {
  const auto runs = [&](const DeviceImage& image) {
    return image.kind == DeviceImage::Kind::cubin && image.architecture / 10 == compute_capability / 10 &&
           image.architecture <= compute_capability;
  };
  return best_of(images, runs, [](int architecture) { return architecture; });
}

FatBinary read_fat_binary(std::string_view bytes) {
  const auto header = read_at<ContainerHeader>(bytes, 0);
  if (header.magic != container_magic) throw Error("this is no fat binary: it starts with {:#x}", header.magic);
  FatBinary binary;
  for (std::string_view rest = slice(bytes, header.header_size, header.size); !rest.empty();) {
    const auto entry = read_at<EntryHeader>(rest, 0);
    if (entry.header_size < sizeof entry) {
      throw Error("the fat binary is damaged: an entry's header has {} bytes", entry.header_size);
    }
    const std::string_view payload = slice(rest, entry.header_size, entry.padded_size);
    if (entry.kind == ptx_entry || entry.kind == cubin_entry) binary.images.push_back(image_of(entry, payload));
    rest.remove_prefix(entry.header_size + payload.size());
  }
  return binary;
}

std::vector<std::string> DeviceCode::ptx(int compute_capability) const {
  if (const auto image = linked.best_ptx(compute_capability)) return {image->unpack()};
  std::vector<std::string> texts;
  for (const FatBinary& unit : units) {
    if (const auto image = unit.best_ptx(compute_capability)) texts.push_back(image->unpack());
  }
  return texts;
}

DeviceCode read_device_code(const void* address) {
  const std::string_view bytes = readable_from(address);
  if (read_at<std::uint32_t>(bytes, 0) != wrapper_magic) return {read_fat_binary(bytes)};
  const auto wrapper = read_at<Wrapper>(bytes, 0);
  DeviceCode code{read_fat_binary(readable_from(wrapper.container))};
  if (wrapper.version != linked_wrapper_version || wrapper.units == nullptr) return code;
  const std::string_view list = readable_from(static_cast<const void*>(wrapper.units));
  while (const auto* unit = read_at<const char*>(list, code.units.size() * sizeof(void*))) {
    code.units.push_back(read_fat_binary(readable_from(unit)));
  }
  return code;
}

}  // namespace warpgauge
