#pragma once

// The container in which nvcc embeds device code. Damaged input throws Error, and is never read past its end.

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace warpgauge {

// The value stored at `offset`.
template <class Value>
Value read_at(std::string_view bytes, std::uint64_t offset) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(Value)) {
    throw Error("the device code is damaged: it has {} bytes, and refers to byte {}", bytes.size(), offset);
  }
  Value value;
  std::memcpy(static_cast<void*>(&value), bytes.data() + offset, sizeof value);
  return value;
}

// One source file's code for one architecture. It points into the container.
struct DeviceImage {
  enum class Kind : std::uint8_t { ptx, cubin } kind = Kind::ptx;
  enum class Compression : std::uint8_t { none, zstd, lz4 } compression = Compression::none;
  int architecture = 0;  // 90 for sm_90
  std::string_view stored;
  std::uint64_t plain_size = 0;

  // The PTX text, or the cubin's ELF file.
  std::string unpack() const;
};

struct FatBinary {
  std::vector<DeviceImage> images;

  // The newest PTX that the card could compile or, if all are too new for it, the oldest.
  std::optional<DeviceImage> best_ptx(int compute_capability) const;

  // The machine code that the card would run.
  std::optional<DeviceImage> best_cubin(int compute_capability) const;
};

// The container at the start of `bytes`.
FatBinary read_fat_binary(std::string_view bytes);

// What a program registers with CUDA as one module.
struct DeviceCode {
  FatBinary linked;
  std::vector<FatBinary> units;  // with -rdc, the files that were linked, which hold the PTX

  // The best PTX of each file that has any.
  std::vector<std::string> ptx(int compute_capability) const;
};

// Reads the wrapper or the bare container at this address of our own process, within the memory that is mapped there.
DeviceCode read_device_code(const void* address);

}  // namespace warpgauge
