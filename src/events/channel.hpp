#pragma once

// How the tracer and the sampler talk. The tracer announces a launch; the sampler then asks for whatever it needs, one
// question at a time, until it sends its report.

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "base/dim3.hpp"
#include "base/units.hpp"

namespace warpgauge::events {

inline constexpr const char* sampler_socket = "sampler.socket";  // in the folder of the logs

struct SampleRequest {  // followed by the kernel's mangled name
  std::uint64_t image;  // names the module, for as long as the process lives
  std::uint64_t launch;
  LaunchShape shape;
  bool cooperative;
  int compute_capability;
  std::uint32_t multiprocessors;
  std::chrono::steady_clock::time_point deadline;
};

struct Question {
  enum class Kind : std::uint8_t {
    code,        // the module's PTX text, or its fat binary containers one after another
    argument,    // `size` bytes of argument number `index`, which lies at `address` when they are packed
    symbol,      // followed by a variable's name
    allocation,  // the one that holds `address`
    memory,      // `size` bytes at `address`
    report,      // followed by a KernelReport's JSON; this one gets no answer
    refusal,     // the same, for a kernel that can never be sampled
  } kind;
  std::uint32_t index;
  std::uint64_t address, size;
};

struct Answer {  // followed by any bytes that were asked for
  bool found;
  std::uint64_t address, size;
};

// One end of a connection. After a failure or a missed deadline it is useless.
class Channel {
 public:
  using Deadline = std::optional<std::chrono::steady_clock::time_point>;

  explicit Channel(int socket) : socket_(socket) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  template <class Message>
  bool send(const Message& message, std::string_view bytes = {}) {
    const std::uint64_t size = bytes.size();
    return write(&message, sizeof message) && write(&size, sizeof size) && write(bytes.data(), size);
  }

  template <class Message>
  bool receive(Message& message, std::string& bytes) {
    std::uint64_t size = 0;
    if (!read(&message, sizeof message) || !read(&size, sizeof size)) return false;
    bytes.resize(size);
    return read(bytes.data(), size);
  }

  // For callers that must not allocate: exactly `size` bytes are expected.
  bool receive_into(Answer& answer, void* bytes, std::uint64_t size);

  Deadline deadline;

 private:
  bool ready_for(short event) const;
  bool write(const void* bytes, std::size_t size);
  bool read(void* bytes, std::size_t size);

  int socket_;
};

// Both give -1 on failure.
int listen_at(const std::string& path);
int connect_to(const std::string& path);

}  // namespace warpgauge::events
