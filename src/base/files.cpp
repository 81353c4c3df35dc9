#include "base/files.hpp"

#include <fcntl.h>
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "base/error.hpp"

namespace warpgauge {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void fail(const char* action, const fs::path& path, int cause = errno) {
  throw Error("cannot {} {}: {}", action, path.string(), std::strerror(cause));
}

void write_all(int file, std::string_view contents, const fs::path& path) {
  while (!contents.empty()) {
    const ssize_t written = write(file, contents.data(), contents.size());
    if (written < 0 && errno != EINTR) fail("write", path);
    if (written > 0) contents.remove_prefix(written);
  }
}

// Renaming over these would replace the pipe or the device itself.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(fs::status(path, ignored)) || path.string().starts_with("/dev/std");
}

// The file that a link leads to, so that the link survives.
fs::path destination_of(const fs::path& path) {
  std::error_code failure;
  fs::path resolved = fs::weakly_canonical(path, failure);
  if (failure) fail("write", path, failure.value());
  return resolved;
}

fs::path draft_of(const fs::path& destination) {
  return destination.parent_path() / fmt::format(".warpgauge-{}.part", gettid());
}

int create_draft(const fs::path& draft, const fs::path& path) {
  unlink(draft.c_str());
  const int file = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) fail("write", path);
  return file;
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

TemporaryFolder::TemporaryFolder() {
  const char* parent = std::getenv("TMPDIR");
  std::string name = fs::absolute(parent != nullptr && *parent != 0 ? parent : "/tmp") / "warpgauge-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail("create", name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string read_file(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) fail("read", path);
  std::string contents;
  std::array<char, 1 << 16> buffer;
  while (const ssize_t size = read(file.get(), buffer.data(), buffer.size())) {
    if (size < 0 && errno != EINTR) fail("read", path);
    if (size > 0) contents.append(buffer.data(), size);
  }
  return contents;
}

void write_file(const fs::path& path, std::string_view contents) {
  if (path == "-") return write_all(STDOUT_FILENO, contents, "standard output");
  if (is_stream(path)) {
    const Descriptor file(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (file.get() < 0) fail("write", path);
    return write_all(file.get(), contents, path);
  }
  const fs::path destination = destination_of(path), draft = draft_of(destination);
  const Descriptor file(create_draft(draft, path));
  try {
    write_all(file.get(), contents, path);
    if (fsync(file.get()) != 0 || rename(draft.c_str(), destination.c_str()) != 0) fail("write", path);
  } catch (const Error&) {
    unlink(draft.c_str());
    throw;
  }
}

void check_writable(const fs::path& path) {
  if (path == "-") return;
  if (path.empty()) throw Error("an output path is empty");
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) fail("write", path);
  if (is_stream(path)) return;
  if (fs::is_directory(path) || !path.has_filename()) fail("write", path, EISDIR);
  const fs::path draft = draft_of(destination_of(path));
  const Descriptor file(create_draft(draft, path));
  unlink(draft.c_str());
}

fs::path private_folder() { return fs::canonical("/proc/self/exe").parent_path().parent_path() / "lib/warpgauge"; }

fs::path data_folder() {
  if (const char* data = std::getenv("XDG_DATA_HOME"); data != nullptr && *data != 0) {
    return fs::path(data) / "warpgauge";
  }
  const char* home = std::getenv("HOME");
  if (const passwd* user = home == nullptr ? getpwuid(getuid()) : nullptr) home = user->pw_dir;
  if (home == nullptr) throw Error("there is no home folder to keep records in; set XDG_DATA_HOME");
  return fs::path(home) / ".local/share/warpgauge";
}

}  // namespace warpgauge
