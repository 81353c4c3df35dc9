#include "tracer/devices.hpp"

#include <cstring>

#include "tracer/own_work.hpp"

namespace warpgauge::tracer {
namespace {

void send_device(std::uint32_t index) {
  const auto attribute = [&](CUdevice_attribute name) { return device_attribute(index, name); };
  const auto handle = static_cast<CUdevice>(index);
  constexpr double kilohertz = 1e3, transfers_per_clock = 2, bits_per_byte = 8;
  events::Device device{
      .index = index,
      .compute_capability = compute_capability(index),
      .multiprocessors = static_cast<std::uint32_t>(attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)),
      .l2_bytes = static_cast<std::uint64_t>(attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)),
      .clock_hz = kilohertz * attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE),
      .bandwidth = kilohertz * attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) * transfers_per_clock *
                   attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / bits_per_byte};
  driver().cuDeviceTotalMem(&device.memory_bytes, handle);
  CUuuid uuid{};
  driver().cuDeviceGetUuid(&uuid, handle);
  std::memcpy(device.uuid.data(), uuid.bytes, device.uuid.size());
  std::array<char, 256> name{};
  driver().cuDeviceGetName(name.data(), static_cast<int>(name.size()) - 1, handle);
  probe::send(device, name.data());
}

}  // namespace

void send_devices() {
  static std::atomic<bool> sent = false;
  if (sent.exchange(true)) return;
  const OwnCalls own;
  int count = 0;
  driver().cuDeviceGetCount(&count);
  for (int index = 0; index < count; ++index) send_device(index);
}

std::uint32_t current_device() {
  CUdevice device = 0;
  driver().cuCtxGetDevice(&device);
  return device;
}

int device_attribute(std::uint32_t device, CUdevice_attribute attribute) {
  int value = 0;
  driver().cuDeviceGetAttribute(&value, attribute, static_cast<CUdevice>(device));
  return value;
}

int compute_capability(std::uint32_t device) {
  return 10 * device_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
         device_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

}  // namespace warpgauge::tracer
