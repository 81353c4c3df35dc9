#include "cuda/driver.hpp"

#include <dlfcn.h>

#include "base/error.hpp"
#include "gpus/catalogue.hpp"

namespace warpgauge::cuda {
namespace {

constexpr const char* no_driver = "no NVIDIA driver is installed";

void* library() {
  static void* const handle = dlopen("libcuda.so.1", RTLD_NOW);
  return handle;
}

std::string describe(CUresult status) {
  const char* text = nullptr;
  WARPGAUGE_DRIVER(cuGetErrorString)(status, &text);
  return text != nullptr ? text : fmt::format("error {}", static_cast<int>(status));
}

Gpu card_of(CUdevice device) {
  const auto read = [&](CUdevice_attribute name) { return attribute(device, name); };
  std::array<char, 256> name{};
  WARPGAUGE_CALL(cuDeviceGetName, name.data(), static_cast<int>(name.size()) - 1, device);
  Gpu card{.name = name.data()};
  card.architecture.compute_capability =
      10 * read(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) + read(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  card.multiprocessors = read(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  card.l2_bytes = read(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
  card.clock_hz = 1e3 * read(CU_DEVICE_ATTRIBUTE_CLOCK_RATE);
  const double transfers = 2e3 * read(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE);  // two a cycle, from kilohertz
  card.bandwidth = transfers * read(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8;
  WARPGAUGE_CALL(cuDeviceTotalMem, &card.memory_bytes, device);
  return identify(card);
}

}  // namespace

void* symbol(const char* name) {
  if (library() == nullptr) throw Error("{}", no_driver);
  void* address = dlsym(library(), name);
  if (address == nullptr) throw Error("the NVIDIA driver lacks {}; install a newer one", name);
  return address;
}

void check(CUresult status, const char* call) {
  if (status == CUDA_SUCCESS) return;
  const bool too_old = status == CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
  throw Error("{} failed: {}{}", call, describe(status),
              too_old ? " The driver is older than the toolkit that built warpgauge; update it" : "");
}

const std::string& why_no_gpu() {
  static const std::string reason = []() -> std::string {
    if (library() == nullptr) return no_driver;
    const CUresult status = WARPGAUGE_DRIVER(cuInit)(0);
    return status == CUDA_SUCCESS ? "" : describe(status);
  }();
  return reason;
}

int attribute(CUdevice device, CUdevice_attribute name) {
  int value = 0;
  WARPGAUGE_CALL(cuDeviceGetAttribute, &value, name, device);
  return value;
}

std::vector<Gpu> local_cards() {
  int count = 0;
  if (why_no_gpu().empty()) WARPGAUGE_CALL(cuDeviceGetCount, &count);
  std::vector<Gpu> cards(count);
  for (int device = 0; device < count; ++device) cards[device] = card_of(device);
  return cards;
}

void use_device(CUdevice device) {
  CUcontext context = nullptr;
  WARPGAUGE_CALL(cuDevicePrimaryCtxRetain, &context, device);
  WARPGAUGE_CALL(cuCtxSetCurrent, context);
}

CUdevice current_device() {
  if (!why_no_gpu().empty()) throw Error("there is no GPU to use: {}", why_no_gpu());
  CUcontext context = nullptr;
  WARPGAUGE_CALL(cuCtxGetCurrent, &context);
  if (context == nullptr) use_device(0);
  CUdevice device = 0;
  WARPGAUGE_CALL(cuCtxGetDevice, &device);
  return device;
}

}  // namespace warpgauge::cuda
