#pragma once

#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "emulator/launch.hpp"
#include "support/support.hpp"

namespace warpgauge::emulator {

inline constexpr std::string_view ptx_header = ".version 8.3\n.target sm_90\n.address_size 64\n";

// A kernel named `test`. Its body finds the first two arguments in %in and %out, the thread's number in the grid in
// %id, and the address of its own word of the second argument in %mine. It has registers %p, %h, %r, %f and %rd.
std::string kernel_with(std::string_view body, std::string_view before = "");

// A device for tests. Its addresses are not the host's, and allocations lie apart.
class Machine : public DeviceMemory, public HostServices {
 public:
  void load(const std::vector<std::string>& modules, VectorTarget target = supported_targets().back());
  const Program& program() const { return *program_; }

  LaunchResult run(std::string_view kernel, const LaunchShape& shape, const std::vector<std::uint64_t>& arguments);

  // Loads kernel_with(body), runs it on `input` and keeps a word for each thread, which `output` then returns.
  LaunchResult run_body(std::string_view body, const LaunchShape& shape, const std::vector<std::uint32_t>& input = {0},
                        std::string_view before = "");
  std::vector<std::uint32_t> output() { return download<std::uint32_t>(output_); }

  template <class T>
  Address upload(const std::vector<T>& values) {
    const Address address = allocate(values.size() * sizeof(T));
    std::memcpy(find(address)->host, values.data(), values.size() * sizeof(T));
    return address;
  }

  template <class T>
  std::vector<T> download(Address address) {
    const Region region = find(address).value();
    std::vector<T> values(region.size / sizeof(T));
    std::memcpy(values.data(), region.host, region.size);
    return values;
  }

  std::optional<Region> find(Address address) override;
  std::optional<Region> nearest(Address address) override;
  void print(std::string_view text) override;
  Address allocate(std::uint64_t bytes) override;
  void release(Address address) override;

  LaunchOptions options;
  std::string printed;
  std::vector<Address> released;

 private:
  std::mutex mutex_;
  std::map<Address, std::vector<std::byte>> allocations_;
  Address next_address_ = 0x7000'0000'0000, output_ = 0;
  std::unique_ptr<Program> program_;
};

// f(0), f(1), ... f(count - 1).
template <class Function>
std::vector<std::uint32_t> tabulate(std::uint32_t count, Function function) {
  std::vector<std::uint32_t> values(count);
  for (std::uint32_t i = 0; i < count; ++i) values[i] = function(i);
  return values;
}

}  // namespace warpgauge::emulator
