#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace warpgauge {

// Owns an open file.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_;
};

// A private folder that is removed, with its contents, when this goes out of scope.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);

// The file appears whole or not at all. `-` is standard output; a pipe or a device is written in place.
void write_file(const std::filesystem::path& path, std::string_view contents);

// Throws now if write_file would fail later for want of a folder or of permission.
void check_writable(const std::filesystem::path& path);

// Where the helpers of this installation lie: ../lib/warpgauge from the running program.
std::filesystem::path private_folder();

// $XDG_DATA_HOME/warpgauge, or ~/.local/share/warpgauge.
std::filesystem::path data_folder();

}  // namespace warpgauge
