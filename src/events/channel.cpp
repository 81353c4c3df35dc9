#include "events/channel.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

namespace warpgauge::events {
namespace {

// A socket's address holds only 107 letters, so the folder is named through an open descriptor.
template <class Attach>
int socket_at(const std::string& path, Attach attach) {
  const std::size_t slash = path.rfind('/');
  const int folder = open(path.substr(0, slash).c_str(), O_PATH | O_CLOEXEC);
  sockaddr_un address{.sun_family = AF_UNIX};
  std::snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d%s", folder, path.c_str() + slash);
  const int end = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const bool attached = end >= 0 && attach(end, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  close(folder);
  if (!attached) close(end);
  return attached ? end : -1;
}

bool try_again() { return errno == EINTR || errno == EAGAIN; }

}  // namespace

Channel::~Channel() { close(socket_); }

// An answer mostly comes within microseconds, sooner than a sleeping process wakes, so this spins first.
bool Channel::ready_for(short event) const {
  using std::chrono::milliseconds;
  pollfd waiting{socket_, event, 0};
  const auto spin_until = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  while (poll(&waiting, 1, 0) == 0 && std::chrono::steady_clock::now() < spin_until) sched_yield();
  const auto left = deadline ? ceil<milliseconds>(*deadline - std::chrono::steady_clock::now()).count() : -1;
  return (!deadline || left > 0) && poll(&waiting, 1, static_cast<int>(left)) != 0;
}

bool Channel::write(const void* bytes, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t sent =
        ::send(socket_, static_cast<const char*>(bytes) + done, size - done, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0 && !(try_again() && ready_for(POLLOUT))) return false;
    if (sent > 0) done += sent;
  }
  return true;
}

bool Channel::read(void* bytes, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t got = recv(socket_, static_cast<char*>(bytes) + done, size - done, MSG_DONTWAIT);
    if (got == 0 || (got < 0 && !(try_again() && ready_for(POLLIN)))) return false;
    if (got > 0) done += got;
  }
  return true;
}

bool Channel::receive_into(Answer& answer, void* bytes, std::uint64_t size) {
  std::uint64_t sent = 0;
  return read(&answer, sizeof answer) && read(&sent, sizeof sent) && sent == size && read(bytes, size);
}

int listen_at(const std::string& path) {
  return socket_at(path, [](int end, const sockaddr* address, socklen_t size) {
    return bind(end, address, size) == 0 ? listen(end, SOMAXCONN) : -1;
  });
}

int connect_to(const std::string& path) { return socket_at(path, connect); }

}  // namespace warpgauge::events
