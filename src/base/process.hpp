#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpgauge {

// A program and its arguments. No shell ever sees them.
struct Command {
  std::vector<std::string> words;
  std::map<std::string, std::string> environment;  // on top of ours
};

struct Exit {
  int code = 0;    // as a shell reports it: 128 + the signal if one ended the process
  int signal = 0;  // 0 for an ordinary exit
};

// A running child. One that is still running when this goes out of scope is killed.
class Process {
 public:
  // The child shares our standard streams, unless `output` and `errors` are open files to write to instead.
  explicit Process(const Command& command, int output = -1, int errors = -1);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  std::optional<Exit> poll() { return reap(false); }
  Exit wait() { return *reap(true); }

 private:
  std::optional<Exit> reap(bool block);

  pid_t id_ = 0;
  std::optional<Exit> exit_;
};

struct Captured {
  Exit exit;
  std::string output, errors;
};

// Runs a command to its end, with no input, and returns what it wrote.
Captured capture(const Command& command);

// Where a shell would find `name`.
std::optional<std::filesystem::path> find_executable(const std::string& name);

// The words as one would type them in a shell.
std::string quote_words(const std::vector<std::string>& words);

// Splits at spaces, honouring quotes and backslashes, and expands nothing.
std::vector<std::string> split_words(const std::string& text);

}  // namespace warpgauge
